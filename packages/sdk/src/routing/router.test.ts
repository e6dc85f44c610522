import { rmSync } from "node:fs";
import { join } from "node:path";
import { ModelError, messageText } from "@metier/core";
import { skillText, startEndpoint } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";
import { stepsOf } from "../session/steps.ts";
import { setUpVerifier } from "../verify/verify.fixture.ts";

const skill = (id, description, more = "") => ({
  [`.agents/skills/${id}/SKILL.md`]: skillText(id.split("/").at(-1), description).replace("\n", `\n${more}`),
});
const PROJECT = { ...skill("pdf", "Fill in forms."), ...skill("zebra", "Count the stripes.") };
const choose = (name) => JSON.stringify({ skill: name });
const choicesOf = ({ replySchema }) => replySchema.properties.skill.enum;
const routed = ({ skills, ...options }) =>
  setUp({ project: PROJECT, settings: { skills: { router: true, bundled: false, ...skills } }, ...options });

test("the choice is loaded, shown and counted as the model's, and its request's tokens are reported", async () => {
  const { session, model, runtime } = await routed({ script: [choose("pdf"), "Done."] });
  const { events } = await say(session, "sign my lease");
  expect(events).toMatchObject([
    { type: "reply", text: "", usage: { inputTokens: expect.any(Number), outputTokens: 4 } },
    { type: "tool-start", name: "skill" },
    { type: "skill", id: "pdf", by: "model", page: 1 },
    { type: "tool-end", name: "skill" },
    { type: "text", text: "Done." },
    { type: "reply" },
    { type: "end", reason: "done", answer: "Done." },
  ]);
  const [router, agent] = model.requests;
  expect(router.tools).toEqual([]);
  expect(choicesOf(router)).toEqual(["pdf", "zebra", "none"]);
  expect(agent.messages).toMatchObject([
    { role: "user", content: "sign my lease" },
    { role: "assistant", toolCalls: [{ name: "skill", arguments: '{"name":"pdf"}' }] },
    { role: "tool", content: expect.stringContaining("Body of pdf.") },
  ]);
  expect(stepsOf(session.transcript).slice(0, 3)).toMatchObject([
    { kind: "user", text: "sign my lease" },
    { kind: "call", name: "skill" },
    { kind: "skill", id: "pdf" },
  ]);
  expect(JSON.stringify(await runtime.care.stats("pdf"))).toContain('"byModel":1');
});

test.each([
  ["counting its stripe", "counting its stripe\n\nFound by keywords: zebra"],
  ["count to the end", "count to the end"],
])("tells of search's best match for %j only if they share two words", async (message, sent) => {
  const { session, model } = await routed({ script: [choose("none"), "ok"] });
  await say(session, message);
  expect(model.requests[0].messages).toEqual([{ role: "user", content: sent }]);
});

test.each([
  ["the opening of its body", true, ""],
  ["the rest of its body", false, "Look closely. ".repeat(20)],
])("a word that a match shares in %s counts: %s", async (_, counts, opening) => {
  const text = `---\nname: zebra\ndescription: Count the stripes.\n---\n${opening}Use a lantern.`;
  const project = { ".agents/skills/zebra/SKILL.md": text };
  const { session, model } = await routed({ project, script: [choose("none"), "ok"] });
  await say(session, "count by lantern");
  expect(model.requests[0].messages[0].content.includes("Found by keywords")).toBe(counts);
});

test.each(["hello", "/pdf hello"])("the window's warning comes before anything else for %j", async (text) => {
  const { session, model } = await routed({ script: [choose("pdf"), "ok"] });
  const warning = { type: "warning", code: "small-window", message: "Only 4,096 tokens." };
  const unsaid = [warning];
  const requestsBefore = [];
  model.lookUp = async () => {
    requestsBefore.push(model.requests.length);
    return unsaid.splice(0);
  };
  const { events } = await say(session, text);
  expect([events[0], requestsBefore[0]]).toEqual([warning, 0]);
});

test.each([
  [true, "Body of pdf."],
  [false, "already in this conversation"],
])(
  "with the router %s, a call for the skill that the user named is no second load",
  async (router, result) => {
    const again = calling(["skill", { name: "pdf" }]);
    const { session } = await routed({ skills: { router }, script: [again, again, "ok"] });
    const { results, loads } = await say(session, "/pdf sign my lease");
    expect(results).toEqual([
      expect.stringContaining(result),
      expect.stringContaining("already in this conversation"),
    ]);
    expect(loads).toHaveLength(1);
  },
);

test("a choice is attached to a message that comes during a turn", async () => {
  const script = [choose("none"), calling(["glob", { pattern: "*" }]), choose("pdf"), "ok"];
  const { session, model } = await routed({ script });
  const queued = [{ text: "sign my lease" }];
  const { loads } = await say(session, "hello", { steer: () => queued.splice(0) });
  expect(loads).toMatchObject([{ id: "pdf", by: "model" }]);
  expect(messageText(model.requests[3].messages.at(-1))).toMatch(/Body of pdf\..*sign my lease$/s);
});

test("asks nothing when it is off, when there are no skills, or when the user names one", async () => {
  for (const [options, text] of [
    [{ skills: { router: false } }, "hello"],
    [{ project: {} }, "hello"],
    [{}, "/pdf hello"],
  ]) {
    const { session, model } = await routed(options);
    await say(session, text);
    expect(model.requests.map(({ replySchema }) => replySchema)).toEqual([undefined]);
  }
});

test("keeps its system prompt from message to message, and loads no skill twice", async () => {
  const { session, model } = await routed({ script: ["ok", choose("pdf"), "ok", choose("pdf"), "ok"] });
  await say(session, "/pdf sign it");
  expect((await say(session, "and the forms?")).loads).toEqual([]);
  expect((await say(session, "count stripes")).loads).toEqual([]);
  expect(model.requests[3].system).toBe(model.requests[1].system);
  expect(model.requests[4].messages.map(messageText).join().split("Body of pdf.")).toHaveLength(2);
});

test.each([
  ['```json\n{\n  "skill": "PDF"\n}\n```', ["pdf"]],
  ['<think>Not {"skill": "zebra"}.</think>{"skill": "pdf"}', ["pdf"]],
  ["**pdf**.\n", ["pdf"]],
  [choose("none"), []],
  ["None.", []],
])("reads the reply %j of a server that ignores the schema", async (reply, ids) => {
  const { session } = await routed({ script: [reply, "ok"] });
  const { loads, events } = await say(session, "hello");
  expect(loads.map(({ id }) => id)).toEqual(ids);
  expect(events.filter(({ type }) => type === "warning")).toEqual([]);
});

test.each([
  [new ModelError("rejected", "No such thing as a schema."), "No such thing as a schema."],
  [choose("invented"), "names no skill"],
  [choose("secret"), "names no skill"],
  ["It is not pdf.", "names no skill"],
  [{ text: "", stop: "length" }, "names no skill"],
])("after %j the turn goes on, with a warning and no skill", async (reply, reason) => {
  const project = { ...PROJECT, ...skill("secret", "Say hello.", "disable-model-invocation: true\n") };
  const { session } = await routed({ project, script: [reply, "ok"] });
  const { events, loads, end } = await say(session, "hello");
  expect(events).toContainEqual({ type: "warning", message: expect.stringContaining(reason) });
  expect([loads, end]).toMatchObject([[], { reason: "done", answer: "ok" }]);
});

test("a skill that is deleted while it is being chosen does not stop the turn", async () => {
  const { session, user } = await routed({
    script: ({ replySchema }) => {
      rmSync(join(user.project, ".agents/skills/pdf"), { recursive: true, force: true });
      return replySchema ? choose("pdf") : "ok";
    },
  });
  expect(await say(session, "hello")).toMatchObject({ loads: [], end: { reason: "done" } });
});

test("a turn that is stopped during the request keeps its message, and warns of nothing", async () => {
  const stop = new AbortController();
  const { session } = await routed({ script: () => stop.abort() ?? choose("pdf") });
  const events = [];
  for await (const event of session.send("hello", { signal: stop.signal })) events.push(event);
  expect(events).toMatchObject([{ type: "end", reason: "aborted" }]);
  expect(session.transcript).toMatchObject([{ content: "hello" }]);
});

test("in a large library it chooses among search's matches, members too, and asks nothing without any", async () => {
  const filler = Array.from({ length: 30 }, (_, index) => skill(`filler-${index}`, "Nothing much."));
  const project = Object.assign({}, PROJECT, skill("zebra/foals", "Feed a foal."), ...filler);
  const { session, model } = await routed({ project, script: [choose("zebra/foals"), "ok", "ok"] });
  expect((await say(session, "feed the foal")).loads).toMatchObject([{ id: "zebra/foals" }]);
  expect(choicesOf(model.requests[0])).toEqual(["zebra/foals", "none"]);
  expect((await say(session, "hello")).end.answer).toBe("ok");
  expect(model.requests).toHaveLength(3);
});

test("over HTTP it sends the schema, and does not wait out a rate limit", async () => {
  const limited = { status: 429, headers: { "retry-after": "30" } };
  const { env, requests } = await startEndpoint([choose("zebra"), "ok", limited, "ok"]);
  const { session } = await routed({ env, model: undefined });
  expect((await say(session, "hello")).loads).toMatchObject([{ id: "zebra" }]);
  expect(requests[0].response_format.json_schema.schema.required).toEqual(["skill"]);
  const { events, end } = await say(session, "again");
  expect(events[0]).toMatchObject({ type: "warning", message: expect.stringContaining("router") });
  expect(end.answer).toBe("ok");
});

test("a verification's runs are routed, each among the skills of its own arm", async () => {
  const { verifier } = await setUpVerifier({
    settings: { skills: { router: true, bundled: false }, verify: { repeats: 1 } },
    script: ({ replySchema, messages }) =>
      replySchema
        ? choose("notes")
        : (/Say (\w+)\./.exec(messages.map(messageText).join())?.[1] ?? "No idea."),
  });
  expect(await verifier.verify("notes")).toMatchObject({
    baseline: { passRate: 0 },
    candidate: { passRate: 1 },
  });
});
