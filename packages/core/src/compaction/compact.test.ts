import { expect, test } from "vitest";
import * as z from "zod";
import { Conversation, compact, defineTool, estimateTokens, ModelError, messageText } from "../index.ts";
import { turn } from "../loop/agent.fixture.ts";
import { scriptedModel } from "../testing.ts";

const TASK = "Port the parser, and keep the tests as they are.";
const tools = [
  defineTool({
    name: "read",
    description: "",
    schema: z.object({}),
    run: () => "line of a file\n".repeat(200),
  }),
  defineTool({
    name: "load",
    description: "",
    schema: z.object({ id: z.string(), size: z.number() }),
    outputLimit: Infinity,
    run: ({ id, size }) => ({
      content: `<${id}>`.padEnd(size, "."),
      retained: { key: id, digest: "1", ifDropped: `Load ${id} again.` },
    }),
  }),
];
const textOf = (request) => request.messages.map(messageText).join("\n");

function worker(steps, { contextWindow, realWindow = contextWindow }) {
  return scriptedModel(
    (request) => {
      if (estimateTokens(request) > realWindow) return new ModelError("context-overflow", "Too long.");
      if (request.tools.length === 0) return "the notes";
      return steps.length ? { calls: [steps.shift()] } : "done";
    },
    { contextWindow },
  );
}

test("compacts within a turn, before the window fills, keeping the task and what is retained", async () => {
  const model = worker([["load", { id: "guide", size: 1_500 }], ...Array(12).fill(["read", {}])], {
    contextWindow: 4_000,
  });
  const { end, events, conversation } = await turn({ model, tools, text: TASK });
  expect(end.reason).toBe("done");
  expect(events.filter(({ type }) => type === "compaction").length).toBeGreaterThan(1);
  expect(Math.max(...model.requests.map(estimateTokens))).toBeLessThan(4_000);
  const last = textOf(model.requests.at(-1));
  for (const kept of [TASK, "<guide>".padEnd(1_500, "."), "the notes"]) expect(last).toContain(kept);
  expect(conversation.transcript).toHaveLength(1 + 13 * 2 + 1);
});

test("tells the model to load again what had to go", async () => {
  const loads = ["first", "second", "third"].map((id) => ["load", { id, size: 4_500 }]);
  const model = worker(loads, { contextWindow: 4_000 });
  await turn({ model, tools, text: TASK });
  const last = textOf(model.requests.at(-1));
  expect(last).toContain("<third>");
  expect(last).toContain("Load first again.");
  expect(last).not.toContain("<first>");
});

test("goes on saying so through later compactions, until it is loaded again", async () => {
  const load = (id) => ["load", { id, size: 4_500 }];
  const reads = Array(8).fill(["read", {}]);
  const model = worker([...["first", "second", "third"].map(load), ...reads], { contextWindow: 4_000 });
  const { events, conversation } = await turn({ model, tools, text: TASK });
  expect(events.filter(({ type }) => type === "compaction").length).toBeGreaterThan(2);
  expect(textOf(model.requests.at(-1)).match(/Load first again/g)).toHaveLength(1);

  const later = worker([["load", { id: "first", size: 100 }], ...reads], { contextWindow: 4_000 });
  await turn({ model: later, tools, conversation });
  expect(textOf(later.requests.at(-1))).toContain("<first>");
  expect(textOf(later.requests.at(-1))).not.toContain("Load first again");
});

test.each([
  ["a result as large as a tool may give", "", 8_000],
  ["a prompt that nearly fills the window", "rule ".repeat(5_500), 100],
])("with %s, the model reads each result", async (_, system, size) => {
  const steps = ["a", "b", "c", "d", "e", "f"].map((id) => ["load", { id, size }]);
  const model = worker([...steps, ...Array(4).fill(["read", {}])], { contextWindow: 8_192 });
  const { events } = await turn({ model, text: TASK, prepare: () => ({ system, tools }) });
  const read = model.requests
    .filter((request) => request.tools.length)
    .map(({ messages }) => messages.at(-1).content.slice(0, 3));
  expect(read.slice(1)).toEqual([...steps.map(([, { id }]) => `<${id}>`), ...Array(4).fill("lin")]);
  expect(events.some(({ type }) => type === "compaction")).toBe(true);
  expect(events.some(({ type }) => type === "warning")).toBe(system !== "");
});

/** The context after `times` compactions of a long exchange, and then of user messages with these attachments. */
async function compacted(times, ...messages) {
  const conversation = new Conversation();
  await conversation.append({ role: "user", content: "Start.", attachments: [{ text: "<old>" }] });
  await conversation.append({ role: "assistant", content: "word ".repeat(2_000), toolCalls: [] });
  for (const texts of messages)
    await conversation.append({ role: "user", content: TASK, attachments: texts.map((text) => ({ text })) });
  const model = worker([], { contextWindow: 4_000 });
  for (let time = 0; time < times; time++) {
    await compact({ model, conversation, signal: new AbortController().signal }, { system: "", tools: [] });
    await conversation.append({ role: "assistant", content: "Seen.", toolCalls: [] });
  }
  return textOf(conversation);
}

test.each([1, 3])(
  "after %i compactions the task has what fits of its attachments, and a notice for the rest",
  async (times) => {
    const [small, large] = ["<small>".padEnd(1_000, " a"), "<large>".padEnd(12_000, " b")];
    const text = await compacted(times, ["<note>", large, small]);
    for (const once of ["<note>", small, "the notes", "no longer fits", "It began:\n<large>"])
      expect(text.split(once), once).toHaveLength(2);
    for (const gone of ["<old>", large]) expect(text).not.toContain(gone);
  },
);

test("keeps the attachments of every message that the model has yet to read", async () => {
  const text = await compacted(1, ["<mode>", "<first>"], ["<mode>", "<second>"]);
  expect(text.match(/<\w+>/g)).toEqual(["<first>", "<mode>", "<second>"]);
});

test("compacts on a server's overflow error when the window is unknown", async () => {
  const model = worker(Array(8).fill(["read", {}]), { realWindow: 4_000 });
  const { end, events } = await turn({ model, tools, text: TASK });
  expect(end.reason).toBe("done");
  expect(events.some(({ type }) => type === "compaction")).toBe(true);
});

test("gives up after one compaction that does not help", async () => {
  const overflow = new ModelError("context-overflow", "Too long.");
  const model = scriptedModel([{ calls: [["read", {}]] }, overflow, "the notes", overflow]);
  expect((await turn({ model, tools })).end.error.code).toBe("context-overflow");
  expect(model.requests).toHaveLength(4);
});
