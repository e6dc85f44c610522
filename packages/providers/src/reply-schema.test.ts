import { expect, it } from "vitest";
import { ask, refuse, says, serve, stream } from "./server.fixture.ts";

const schema = {
  type: "object",
  properties: { skill: { enum: ["pdf", "none"] } },
  required: ["skill"],
  additionalProperties: false,
};
const message = stream(
  { type: "message_start", message: { usage: {} } },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "{}" } },
  { type: "message_stop" },
);

it.each([
  {
    api: "openai",
    field: "response_format",
    sent: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    complaint: "This response_format type is unavailable now",
    answer: says("{}"),
  },
  {
    api: "anthropic",
    field: "output_config",
    sent: { format: { type: "json_schema", schema } },
    complaint: "output_config: Extra inputs are not permitted",
    answer: message,
  },
] as const)("asks $api for structured output, until it refuses", async ({ api, field, sent, ...server }) => {
  const { requests, ...models } = await serve(refuse(400, server.complaint), server.answer);
  const model = models[api]();
  expect((await ask(model, { replySchema: schema })).message.content).toBe("{}");
  await ask(model, { replySchema: schema });
  expect(requests.map(({ body }) => body[field])).toEqual([sent, undefined, undefined]);
});
