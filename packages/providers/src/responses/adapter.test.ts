import { describe, expect, it } from "vitest";
import {
  ask,
  json,
  ok,
  outputText,
  picky,
  refuse,
  responds,
  routes,
  serve,
  stream,
  user,
} from "../server.fixture.ts";

const TOOLS = [{ name: "read", description: "Reads.", parameters: { type: "object", properties: {} } }];
const REASONING = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
const CALL = { type: "function_call", call_id: "call_1", name: "read", arguments: '{"path":"a"}' };
const THINKS = responds(
  REASONING,
  { ...outputText("Reading"), phase: "commentary" },
  { ...CALL, id: "fc_1" },
);
const RESULT = { role: "tool", callId: "call_1", name: "read", content: "text" };
const said = (text, more) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text, annotations: [] }],
  ...more,
});

it("sends the whole conversation, stores nothing, and leaves optional arguments optional", async () => {
  const server = await serve(ok);
  const id = "x".repeat(100);
  const foreign = {
    role: "assistant",
    content: "Hm",
    toolCalls: [{ id, name: "read", arguments: "{broken" }],
  };
  await ask(server.responses(), {
    messages: [user("Go"), foreign, { ...RESULT, callId: id }],
    tools: TOOLS,
    maxOutputTokens: 5,
  });
  const call_id = server.requests[0].body.input[2].call_id;
  expect(call_id).toHaveLength(64);
  expect(server.requests[0].url).toBe("/v1/responses");
  expect(server.requests[0].body).toEqual({
    model: "small",
    instructions: "Be brief.",
    input: [
      { role: "user", content: "Go" },
      said("Hm"),
      { type: "function_call", call_id, name: "read", arguments: "{}" },
      { type: "function_call_output", call_id, output: "text" },
    ],
    tools: [{ type: "function", ...TOOLS[0], strict: false }],
    include: ["reasoning.encrypted_content"],
    max_output_tokens: 16,
    store: false,
    stream: true,
  });
});

it("streams reasoning and text, and gives calls and cached tokens", async () => {
  const usage = { input_tokens: 125, output_tokens: 9, input_tokens_details: { cached_tokens: 100 } };
  const server = await serve(
    stream(
      { type: "response.created", response: { status: "in_progress", error: null } },
      { type: "response.reasoning_summary_text.delta", delta: "Hm." },
      { type: "response.output_text.delta", delta: "Reading" },
      { type: "response.function_call_arguments.delta", delta: CALL.arguments },
      { type: "response.completed", response: { output: [REASONING, outputText("Reading"), CALL], usage } },
    ),
  );
  expect(await ask(server.responses())).toMatchObject({
    events: [
      { type: "reasoning", text: "Hm." },
      { type: "text", text: "Reading" },
    ],
    message: { content: "Reading", toolCalls: [{ id: "call_1", name: "read", arguments: CALL.arguments }] },
    stop: "end",
    usage: { inputTokens: 125, outputTokens: 9, cachedTokens: 100 },
  });
});

it("sends encrypted reasoning back where it stood after a resume, and not to another model or API", async () => {
  const server = await serve(THINKS, ok);
  const saved = JSON.parse(JSON.stringify((await ask(server.responses())).message));
  const messages = [user("Go"), saved, RESULT];
  for (const model of [
    server.responses(),
    server.responses({ id: "local:large" }),
    server.openai(),
    server.anthropic(),
  ])
    await ask(model, { messages });
  expect(server.requests[1].body.input.slice(1, -1)).toEqual([
    REASONING,
    said("Reading", { phase: "commentary" }),
    CALL,
  ]);
  for (const { raw } of server.requests.slice(2))
    expect([raw.includes("sealed"), raw.includes("Reading")]).toEqual([false, true]);
});

it("sends back no reasoning that is only an id, or that nothing followed", async () => {
  const server = await serve(
    responds({ ...REASONING, encrypted_content: null }, outputText("A")),
    responds(REASONING),
    ok,
  );
  const model = server.responses();
  const messages = [user("Go")];
  for (let step = 0; step < 3; step++) messages.push((await ask(model, { messages })).message, user("On"));
  expect(server.requests[2].raw).not.toContain("rs_1");
});

it("drops reasoning that another key encrypted, and keeps what comes later", async () => {
  const server = await serve(
    THINKS,
    refuse(400, "The encrypted content for item rs_1 could not be verified."),
    THINKS,
    ok,
  );
  const model = server.responses();
  const messages = [user("Go")];
  for (let step = 0; step < 3; step++) messages.push((await ask(model, { messages })).message, RESULT);
  expect(server.requests.map(({ raw }) => raw.split("sealed").length - 1)).toEqual([0, 1, 0, 1]);
});

it("asks a model that does not reason for no encrypted reasoning", async () => {
  const server = await serve(
    picky(({ body }) => body.include && "Encrypted content is not supported with this model."),
  );
  expect((await ask(server.responses())).events).toEqual([{ type: "text", text: "Ok" }]);
});

it("says when the limit cut the reply, and reads a reply that is not streamed", async () => {
  const response = {
    status: "incomplete",
    incomplete_details: { reason: "max_output_tokens" },
    output: [outputText("Half")],
  };
  const server = await serve(
    stream({ type: "response.incomplete", response }),
    json(200, { object: "response", ...response }),
  );
  for (const _ of [1, 2])
    expect(await ask(server.responses())).toMatchObject({ stop: "length", message: { content: "Half" } });
});

it("retries a failed response, an error event and a cut stream, but not an overflow", async () => {
  const failed = (code, message) =>
    stream({ type: "response.failed", response: { error: { code, message } } });
  const server = await serve(
    failed("server_error", "Oops"),
    stream({ type: "error", code: "rate_limit_exceeded", message: "Please try again in 7ms." }),
    stream({ type: "response.output_text.delta", delta: "Half" }),
    ok,
    failed("context_length_exceeded", "Your input exceeds the context window of this model."),
  );
  const { events, message } = await ask(server.responses());
  expect(events.filter(({ type }) => type === "retry")).toMatchObject([
    { reason: expect.stringContaining("Oops") },
    { delayMs: 7 },
    { reason: expect.stringContaining("the stream was cut") },
  ]);
  expect(message.content).toBe("Ok");
  await expect(ask(server.responses())).rejects.toMatchObject({ code: "context-overflow" });
});

describe("a Chat Completions server that says to use /v1/responses", () => {
  const USE_RESPONSES =
    "Function tools with reasoning_effort are not supported for small in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  const NO_NONE = "Unsupported value: 'reasoning_effort' does not support 'none' with this model.";
  const chat = (atNone) => picky(({ body }) => (body.reasoning_effort === "none" ? atNone : USE_RESPONSES));

  it.each([
    ["for tools", chat(NO_NONE)],
    [
      "for the model",
      refuse(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
    ],
  ])("%s is obeyed from then on, by parallel requests too", async (_, answer) => {
    const server = await serve(routes({ "/v1/chat/completions": answer, "/v1/responses": ok }));
    const model = server.openai();
    for (const { events } of await Promise.all([1, 2].map(() => ask(model, { tools: TOOLS }))))
      expect(events).toEqual([{ type: "text", text: "Ok" }]);
    server.requests.length = 0;
    await ask(model, { tools: TOOLS });
    expect(server.requests.map(({ url }) => url)).toEqual(["/v1/responses"]);
  });

  it("and has no such route runs with reasoning off", async () => {
    const server = await serve(routes({ "/v1/chat/completions": chat(false) }));
    const { events } = await ask(server.openai(), { tools: TOOLS });
    expect(events).toMatchObject([{ type: "warning", code: "reasoning-off" }, { text: "Ok" }]);
  });

  it("and takes neither way is not reported as a wrong setting", async () => {
    const server = await serve(routes({ "/v1/chat/completions": chat(NO_NONE) }));
    const { message } = await ask(server.openai(), { tools: TOOLS }).catch((error) => error);
    expect(message).toContain("takes tools only over the Responses API");
    expect(message).not.toContain("reasoning_effort");
  });
});
