import { readFileSync } from "node:fs";
import { join } from "node:path";
import { skillText } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";
import { stepsOf } from "./steps.ts";

const callWith = (json) =>
  stepsOf([{ role: "assistant", content: "", toolCalls: [{ id: "1", name: "grep", arguments: json }] }]);

test("a saved session shows each call with its result, and the skills that either side loaded", async () => {
  const { session, runtime } = await setUp({
    project: { ".agents/skills/a/SKILL.md": skillText("a"), ".agents/skills/b/SKILL.md": skillText("b") },
    script: [calling(["skill", { name: "b" }]), "Done."],
  });
  await say(session, "/a tidy up");
  expect(stepsOf(await runtime.sessions.read(session.id))).toMatchObject([
    { kind: "user", text: "tidy up", typed: "/a tidy up" },
    { kind: "skill", id: "a" },
    { kind: "call", name: "skill", subject: "b", result: { content: expect.stringContaining("Body of b.") } },
    { kind: "skill", id: "b" },
    { kind: "answer", text: "Done." },
  ]);
});

test("previews, denials, undos and errors are saved with credentials masked, and the model reads none of them", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const line = "MIIEowIBAAKCAQEA7x9Qz3LmN4pR8sT2vW6yB1dF5hJ0kM3nP7qS9uX2zA4cE6gI";
  const key = ["BEGIN", "END"].map((end) => `-----${end} RSA PRIVATE KEY-----`).join(`\n${line}\n${line}\n`);
  const { session, runtime, model, user } = await setUp({
    project: { "a.txt": `old words ${token}\n`, "b.txt": `${key}\n` },
    approve: () => false,
    script: (_, index) => {
      if (index === 0) return calling(["read_file", { path: "a.txt" }], ["read_file", { path: "b.txt" }]);
      const write = (path) => ["write_file", { path, content: "new\n" }];
      if (index === 1) return calling(write("a.txt"), write("b.txt"), ["bash", { command: "touch x" }]);
      if (index === 2) throw new Error(`No luck with ${token}`);
      return "ok";
    },
  });
  await say(session, "go");
  await session.undo();
  const steps = stepsOf(await runtime.sessions.read(session.id));
  expect(steps.slice(3)).toMatchObject([
    { preview: { blocks: [{ kind: "diff", text: expect.stringContaining("-old words") }] } },
    { name: "write_file" },
    {
      denied: true,
      incidents: [
        { kind: "error", message: expect.stringContaining("No luck") },
        { kind: "undo", restored: ["a.txt", "b.txt"] },
      ],
    },
  ]);
  const log = readFileSync(join(user.home, ".metier/sessions", `${session.id}.jsonl`), "utf8");
  for (const secret of [token, line]) expect(log).not.toContain(secret);

  await say(session, "again");
  await say(await runtime.sessions.resume(session.id), "and again");
  expect(model.requests).toHaveLength(5);
  for (const { messages } of model.requests)
    expect(JSON.stringify(messages)).not.toMatch(/"display"|"incidents"|No luck/);
});

test("a call's subject does not depend on the order of its arguments", () => {
  expect(callWith('{"path": "src", "limit": 3, "pattern": "TODO"}')).toMatchObject([
    { subject: "TODO", input: "path: src\nlimit: 3\npattern: TODO" },
  ]);
});

test("a call is shown whatever the model wrote for its arguments", () => {
  const shown = { kind: "call", subject: expect.any(String), input: expect.any(String) };
  fc.assert(
    fc.property(
      fc.oneof(fc.json(), fc.string()),
      (json) => void expect(callWith(json)).toMatchObject([shown]),
    ),
    { seed: 1 },
  );
});
