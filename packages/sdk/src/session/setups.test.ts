import { skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";

const WAITING = ["web_fetch", "task", "ask_user"];
const namesIn = ({ tools }) => tools.map(({ name }) => name);
const waitingIn = (request) => namesIn(request).filter((name) => WAITING.includes(name));

test("the system prompt and every tool stay under 8,000 bytes, beside the catalog", async () => {
  const project = Object.fromEntries(
    Array.from({ length: 80 }, (_, index) => [
      `.agents/skills/chore-${index}/SKILL.md`,
      skillText(`chore-${index}`, "A routine. ".repeat(30)),
    ]),
  );
  const script = [calling(["bash", { command: "sleep 60", background: true }]), "ok"];
  const { session, model } = await setUp({ project, script, approve: () => true });
  await say(session, "hello");
  const { system, tools } = model.requests[1];
  expect(namesIn({ tools })).toEqual(expect.arrayContaining([...WAITING, "search_skills", "bash_job"]));
  expect(namesIn(model.requests[0])).not.toContain("bash_job");
  const wire = JSON.stringify(tools.map((tool) => ({ type: "function", function: tool })));
  expect(Buffer.byteLength(system.replace(/<skills>.*<\/skills>/s, "") + wire)).toBeLessThan(8_000);
});

test("a small model is offered a further tool once the user or a skill calls for it, and from then on", async () => {
  const project = {
    ".agents/skills/split/SKILL.md": skillText("split", "Splits.", "Use the Task tool twice."),
  };
  const script = ["ok", "ok", calling(["skill", { name: "split" }]), "ok", "ok"];
  const { session, model, runtime } = await setUp({ project, script, contextWindow: 16_000 });
  for (const text of ["hello", "read https://example.com", "go on"]) await say(session, text);
  await say(await runtime.sessions.resume(session.id), "thanks");
  const both = ["web_fetch", "task"];
  expect(model.requests.map(waitingIn)).toEqual([[], ["web_fetch"], ["web_fetch"], both, both]);
});

test("a call of a tool that was not offered yet works all the same", async () => {
  const script = [calling(["ask_user", { question: "Which?" }]), "ok"];
  const { session, model } = await setUp({ script, contextWindow: 16_000 });
  expect((await say(session, "hello")).results[0]).toMatch(/^Nobody is present/);
  expect(model.requests.map(waitingIn)).toEqual([[], ["ask_user"]]);
});

test("ask_user brings a person's answer, or says why there is none", async () => {
  const asking = calling(["ask_user", { question: "Colour?", options: ["red", " red", "blue"] }]);
  const { runtime } = await setUp({ script: (_, step) => (step % 2 ? "ok" : asking) });
  const results = [];
  for (const options of [
    { ask: ({ options }) => options.join() },
    { ask: () => undefined },
    { approve: () => true },
  ])
    results.push(...(await say(await runtime.sessions.create(options), "go")).results);
  expect(results).toEqual([
    "The user answered: red,blue",
    "The user chose not to answer.",
    expect.stringContaining("Give the question as your reply"),
  ]);
});
