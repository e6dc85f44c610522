import { expect, it } from "vitest";
import { ask, DONE, delta, serve, stream, user } from "../server.fixture.ts";

async function modelThatReads(prompt_tokens: number) {
  const server = await serve(stream(delta({}, "stop"), { usage: { prompt_tokens } }, DONE));
  return server.openai();
}

const textOf = (tokens: number) => "word".repeat(tokens);

it.each([
  [10_000, 3000, true],
  [5500, 4096, true],
  [5500, 3900, false],
  [4200, 4096, false],
  [1000, 10, false],
  [10_000, 0, false],
])("about %i tokens sent and %i read: a warning is %s", async (sent, read, warns) => {
  const { events } = await ask(await modelThatReads(read), { messages: [user(textOf(sent))] });
  expect(events.map(({ type }) => type)).toEqual(warns ? ["warning"] : []);
});

it("warns once, with the remedy", async () => {
  const model = await modelThatReads(2048);
  const messages = [user(textOf(9000))];
  expect((await ask(model, { messages })).events).toEqual([
    {
      type: "warning",
      code: "prompt-truncated",
      message: expect.stringMatching(/read 2048 tokens.*truncated.*OLLAMA_CONTEXT_LENGTH/),
    },
  ]);
  expect((await ask(model, { messages })).events).toEqual([]);
});

it("does not take tools that a template left out for truncation", async () => {
  const tools = [{ name: "read", description: textOf(2000), parameters: {} }];
  expect((await ask(await modelThatReads(600), { messages: [user(textOf(600))], tools })).events).toEqual([]);
});
