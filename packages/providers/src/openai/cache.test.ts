import { expect, it } from "vitest";
import { ask, ok, picky, serve, user } from "../server.fixture.ts";

const step = (id) => [
  { role: "assistant", content: "", toolCalls: [{ id, name: "read", arguments: "{}" }] },
  { role: "tool", callId: id, name: "read", content: id },
];
const marked = (text) => [{ type: "text", text, cache_control: { type: "ephemeral" } }];
const model = "anthropic/claude-sonnet-5.6";

it("marks Claude's system prompt, and where this request and the last one end", async () => {
  const server = await serve(ok);
  await ask(server.openai({ model }), { messages: [user("Go"), ...step("a"), ...step("b")] });
  expect(server.requests[0].body.messages.map(({ content }) => content)).toEqual([
    marked("Be brief."),
    "Go",
    null,
    marked("a"),
    null,
    marked("b"),
  ]);
});

it("goes without the marks on a gateway that refuses them", async () => {
  const server = await serve(
    picky(({ raw }) => raw.includes("cache_control") && "Unknown field: cache_control"),
  );
  expect((await ask(server.openai({ model }))).message.content).toBe("Ok");
  expect(server.requests).toHaveLength(2);
});
