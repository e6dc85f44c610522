import type { Message } from "@metier/core";
import { describe, expect, it } from "vitest";
import { type Answer, ask, refuse, says, serve, user } from "../server.fixture.ts";

const INTERRUPTED: Message[] = [
  user("Read it"),
  {
    role: "assistant",
    content: "",
    toolCalls: [{ id: "1", name: "read", arguments: "{}" }],
    replay: { model: "local:small", data: { reasoning: { reasoning: "Hm." } } },
  },
  { role: "tool", callId: "1", name: "read", content: "text" },
  user("Never mind"),
];

function objecting(to: (raw: string) => boolean, complaint: string, status = 400): Answer {
  return (response, request) => (to(request.raw) ? refuse(status, complaint) : says("Ok"))(response, request);
}

it("sends one system message, first, and never two messages of one role in a row", async () => {
  const server = await serve(says("Ok"));
  const tool = { name: "read", description: "Reads.", parameters: { type: "object", properties: {} } };
  const reply = (content: string): Message => ({ role: "assistant", content, toolCalls: [] });
  const attached: Message = { role: "user", content: "Two", attachments: [{ text: "Skill" }] };
  await ask(server.openai(), {
    messages: [user("One"), reply(""), attached, reply("A"), reply("B"), user("Three")],
    tools: [tool],
  });
  expect(server.requests[0]?.url).toBe("/v1/chat/completions");
  expect(server.requests[0]?.body).toEqual({
    model: "small",
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "One\n\nSkill\n\nTwo" },
      { role: "assistant", content: "A\n\nB" },
      { role: "user", content: "Three" },
    ],
    tools: [{ type: "function", function: tool }],
    stream: true,
    stream_options: { include_usage: true },
  });
});

describe("a request is reworded once, and stays so, for a server that", () => {
  it.each([
    [
      "rejects max_tokens",
      objecting(
        (raw) => !raw.includes('"max_completion_tokens":50') || raw.includes('"max_tokens"'),
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      ),
    ],
    [
      "rejects stream_options",
      objecting((raw) => raw.includes("stream_options"), "Unknown field: stream_options", 422),
    ],
    [
      "rejects its own reasoning",
      objecting((raw) => raw.includes('"reasoning"'), "messages.2: property 'reasoning' is unsupported"),
    ],
    [
      "wants reasoning on every reply",
      objecting(
        (raw) => !raw.includes('"reasoning_content"'),
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
      ),
    ],
    [
      "wants a signature on another model's call",
      objecting((raw) => !raw.includes("thought_signature"), "Function call is missing a thought_signature"),
    ],
    [
      "wants a reply between a result and the user",
      objecting(
        (raw) => raw.includes('"text"},{"role":"user"'),
        "Conversation roles must alternate user/assistant/user/assistant/...",
        500,
      ),
    ],
  ])("%s", async (_, answer) => {
    const server = await serve(answer);
    const model = server.openai();
    const request = { messages: INTERRUPTED, maxOutputTokens: 50 };
    expect((await ask(model, request)).events).toEqual([{ type: "text", text: "Ok" }]);
    await ask(model, request);
    expect(server.requests).toHaveLength(3);
  });
});

it("turns reasoning off for a model that takes tools only so, and says so once", async () => {
  const complaint =
    "Function tools with reasoning_effort are not supported for small in /v1/chat/completions.";
  const server = await serve(objecting((raw) => !raw.includes('"reasoning_effort":"none"'), complaint));
  const model = server.openai();
  const tools = [{ name: "read", description: "Reads.", parameters: {} }];
  expect((await ask(model, { tools })).events).toMatchObject([{ type: "warning" }, { text: "Ok" }]);
  expect((await ask(model, { tools })).events).toMatchObject([{ text: "Ok" }]);
});

it("goes on without tools for a model that refuses them, and says so once", async () => {
  const server = await serve(objecting((raw) => raw.includes('"tools"'), "small does not support tools"));
  const model = server.openai();
  const tools = [{ name: "read", description: "Reads.", parameters: {} }];
  expect((await ask(model, { tools })).events).toMatchObject([
    { type: "warning", message: expect.stringContaining("refuses tools") },
    { text: "Ok" },
  ]);
  expect((await ask(model, { tools })).events).toMatchObject([{ text: "Ok" }]);
});

it("gives earlier results as text to a model that refuses tools", async () => {
  const server = await serve(objecting((raw) => raw.includes('"tools"'), "small does not support tools"));
  const tools = [{ name: "read", description: "Reads.", parameters: {} }];
  await ask(server.openai(), { tools, messages: INTERRUPTED });
  expect(JSON.parse(server.requests[1].raw).messages.slice(1)).toEqual([
    { role: "user", content: expect.stringMatching(/^Read it.*tool read.*\ntext\n\nNever mind$/s) },
  ]);
});

it("keeps the limit for a server that rejects max_completion_tokens", async () => {
  const server = await serve(
    objecting((raw) => raw.includes("max_completion"), "Unknown: max_completion_tokens"),
  );
  await ask(server.openai(), { maxOutputTokens: 50 });
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([50]);
});

it("sends no limit to a server that rejects both names, from parallel requests too", async () => {
  const server = await serve(
    objecting((raw) => raw.includes('"max_'), "No max_tokens or max_completion_tokens"),
  );
  const model = server.openai();
  const replies = await Promise.all([1, 2, 3].map(() => ask(model, { maxOutputTokens: 50 })));
  expect(replies.map(({ message }) => message.content)).toEqual(["Ok", "Ok", "Ok"]);
});

it("does not send again a request that it cannot reword", async () => {
  const server = await serve(refuse(400, "max_tokens is required"));
  await expect(ask(server.openai())).rejects.toThrow("rejected the request (400 max_tokens is required)");
  expect(server.requests).toHaveLength(1);
});
