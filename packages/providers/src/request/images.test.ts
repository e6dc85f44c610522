import { imageFrom } from "@metier/core";
import { png } from "@metier/testkit";
import { expect, test } from "vitest";
import { ask, ok, refuse, serve, user } from "../server.fixture.ts";

const [mine, shot] = await Promise.all([imageFrom(png(2, 2)), imageFrom(png(3, 3))]);
const url = ({ data }) => `data:image/png;base64,${data}`;
const messages = [
  { ...user("Compare"), images: [mine] },
  {
    role: "assistant",
    content: "",
    toolCalls: ["a", "b"].map((id) => ({ id, name: "read", arguments: "{}" })),
  },
  { role: "tool", callId: "a", name: "read", content: "shot.png", images: [shot] },
  { role: "tool", callId: "b", name: "read", content: "text" },
];

test("Chat Completions gets results' images after the last result, joined to what the user says next", async () => {
  const server = await serve(ok);
  await ask(server.openai(), { messages: [...messages, user("And?")] });
  expect(server.requests[0].body.messages.slice(1)).toMatchObject([
    { role: "user", content: [{ image_url: { url: url(mine) } }, { text: "Compare" }] },
    { role: "assistant" },
    { role: "tool", content: "shot.png" },
    { role: "tool", content: "text" },
    { role: "user", content: [{ image_url: { url: url(shot) } }, { text: expect.stringMatching(/And\?$/) }] },
  ]);
});

test("Responses gets them as input images", async () => {
  const server = await serve(ok);
  await ask(server.responses(), { messages });
  const { input } = server.requests[0].body;
  expect(input[0].content[0]).toMatchObject({ type: "input_image", image_url: url(mine) });
  expect(input.slice(-2)).toMatchObject([
    { type: "function_call_output", output: "text" },
    { role: "user", content: [{ type: "input_image", image_url: url(shot) }, { type: "input_text" }] },
  ]);
});

test("Messages gets them inside the result", async () => {
  const server = await serve(ok);
  await ask(server.anthropic(), { messages });
  const block = ({ data }) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });
  expect(server.requests[0].body.messages).toMatchObject([
    { content: [block(mine), { text: "Compare" }] },
    { role: "assistant" },
    { content: [{ content: [{ text: "shot.png" }, block(shot)] }, { content: "text" }] },
  ]);
});

test.each([
  ["openai", 500, "image input is not supported - hint: you may need to provide the mmproj"],
  ["openai", 404, "No endpoints found that support image input"],
  ["openai", 400, "messages[1].content must be a string"],
  ["responses", 400, "small is not a multimodal model"],
  ["anthropic", 400, "Could not process image"],
])(
  "over %s, a model that answers %i %j gets notes, and is not sent those images again",
  async (api, status, words) => {
    const server = await serve((response, request) =>
      (request.raw.includes("base64") ? refuse(status, words) : ok)(response, request),
    );
    const model = server[api]();
    expect((await ask(model, { messages })).events).toContainEqual(
      expect.objectContaining({ code: "image-refused" }),
    );
    await ask(model, { messages });
    expect(server.requests).toHaveLength(3);
    expect(server.requests[2].raw.match(/An image is left out/g)).toHaveLength(2);
  },
);
