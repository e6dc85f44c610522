import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageText } from "@metier/core";
import { writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { sessionCommand } from "../index.ts";
import { calling, say, setUp } from "../runtime.fixture.ts";

const write = (path, content = "new") => ["write_file", { path, content }];
const lastSent = (model) => messageText(model.requests.at(-1).messages.at(-1));
const command = (session, text) => sessionCommand(text).run(session);

test("/undo restores the last turn's files after a resume too, never over a later edit, and tells the model", async () => {
  const first = await setUp({
    project: { "a.txt": "mine", "b.txt": "mine" },
    script: [calling(write("a.txt"), write("b.txt")), "ok"],
    approve: () => true,
  });
  await say(first.session, "go");
  const at = (name) => join(first.user.project, name);
  writeFileSync(at("b.txt"), "later");
  const { runtime, model } = await setUp({ user: first.user });
  const session = await runtime.sessions.resume();
  expect((await command(session, "/diff")).blocks[0].text).toMatch(/-mine.*\+new/s);
  expect(await command(session, "/undo")).toMatchObject({
    summary: "Restored a.txt. What commands did is not covered.",
    blocks: [{ text: expect.stringContaining("b.txt was changed since") }],
  });
  expect(["a.txt", "b.txt"].map((name) => readFileSync(at(name), "utf8"))).toEqual(["mine", "later"]);
  await say(await runtime.sessions.resume(), "next");
  expect(lastSent(model)).toMatch(/undid .*a\.txt/);
  await say(session, "again");
  expect(lastSent(model)).toBe("again");
  expect((await command(session, "/undo")).summary).toMatch(/^There are no edits/);
});

test("/diff and /undo say where a change to a skill can be seen and taken back", async () => {
  const script = [calling(["write_skill", { name: "notes", description: "For notes.", body: "One." }]), "ok"];
  const { session } = await setUp({ script, approve: () => true });
  expect((await command(session, "/diff")).summary).not.toContain("skill");
  await say(session, "go");
  for (const text of ["/diff", "/undo"])
    expect((await command(session, text)).summary).toContain("metier skill revert <id>");
});

test("plan mode denies changes whatever is granted, outlasts a resume, and ends when the user says so", async () => {
  const script = (_, step) => (step % 2 ? "ok" : calling(write("a.txt")));
  const { session, runtime, model, user } = await setUp({
    script,
    settings: { approval: { allow: ["write_file"] } },
  });
  const { send } = await command(session, "/plan add a file");
  expect((await say(session, send)).results[0]).toContain("read-only");
  expect(messageText(model.requests[0].messages[0])).toMatch(/Plan mode is on.*add a file$/s);
  const resumed = await runtime.sessions.resume();
  expect([resumed.planning, existsSync(join(user.project, "a.txt"))]).toEqual([true, false]);
  expect((await say(resumed, (await command(resumed, "/plan go")).send)).results[0]).toMatch(/^Created/);
  expect(messageText(model.requests[2].messages.at(-1))).toContain("Plan mode is over");
  expect((await runtime.sessions.resume()).planning).toBe(false);
});

test.each([
  ["the mode", "approval: {mode: auto}"],
  ["a grant", "approval: {allow: [write_file]}"],
])("taking %s out of the settings counts from the next call of the same reply", async (_, settings) => {
  const home = { ".metier/config.yaml": settings };
  const { session, user } = await setUp({ home, script: [calling(write("a"), write("b")), "ok"] });
  const denied = [];
  for await (const event of session.send("go")) {
    if (event.type !== "tool-end") continue;
    denied.push(event.denied);
    writeFiles(user.home, { ".metier/config.yaml": "" });
  }
  expect(denied).toEqual([false, true]);
});

test.each(["session", "project"])(
  "/permissions withdraws a yes that was remembered for the %s",
  async (remember) => {
    let asked = 0;
    const { session } = await setUp({
      project: { ".metier/config.yaml": "approval: {edits: ask}" },
      script: (_, step) => (step % 2 ? "ok" : calling(write(`${step}.txt`))),
      approve: () => ({ allow: ++asked > 0, remember }),
    });
    for (const text of ["one", "two"]) await say(session, text);
    expect([asked, (await command(session, "/permissions")).blocks[0].text]).toEqual([
      1,
      "1  ordinary_edits",
    ]);
    await command(session, "/permissions revoke 1");
    await say(session, "three");
    expect(asked).toBe(2);
  },
);

test("a remembered yes to an ordinary edit does not cover a file that steers agents", async () => {
  const asked = [];
  const { session } = await setUp({
    settings: { approval: { edits: "ask" } },
    script: [calling(write("a"), write("b"), write("AGENTS.md")), "ok"],
    approve: ({ preview }) => ({ allow: asked.push(preview.summary) > 0, remember: "session" }),
  });
  await say(session, "go");
  expect(asked).toEqual(["Create a (+1 -0)", "Create AGENTS.md (+1 -0)"]);
});

test("what the user says during a turn reaches the model at its next step, after the results", async () => {
  const queue = [];
  const { session, model } = await setUp({
    script(_, step) {
      if (step === 0) queue.push({ text: "/no-such-skill" }, { text: "only the tests" });
      return step === 0 ? calling(["glob", { pattern: "*" }]) : "ok";
    },
  });
  const { events } = await say(session, "go", { steer: () => queue.splice(0) });
  expect(model.requests[1].messages.slice(-2)).toMatchObject([
    { role: "tool" },
    { role: "user", content: "only the tests" },
  ]);
  expect(events).toContainEqual(expect.objectContaining({ code: "unsent-message" }));
});

test("the user's own command runs unasked, and the model sees it once, as data", async () => {
  const { session, model } = await setUp();
  expect(await session.runCommand("echo '</user_command>'; exit 3")).toMatchObject({ exitCode: 3 });
  await say(session, "why?");
  expect(lastSent(model)).toMatch(
    /<user_command exit_code="3">.*\n&lt;\/user_command>\n<\/user_command>\n\nwhy\?$/s,
  );
  await say(session, "and?");
  expect(lastSent(model)).toBe("and?");
});
