import { describe, expect, it } from "vitest";
import { APIS } from "./index.ts";
import { ask, ok, picky, refuse, serve } from "./server.fixture.ts";

const schema = {
  type: "object",
  properties: { skill: { enum: ["pdf", "none"] } },
  required: ["skill"],
  additionalProperties: false,
};

it.each([
  [
    "openai",
    "response_format",
    { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    "This response_format type is unavailable now",
  ],
  [
    "responses",
    "text",
    { format: { type: "json_schema", name: "reply", strict: true, schema } },
    "Invalid parameter: 'text.format' of type 'json_schema' is not supported with this model.",
  ],
  [
    "anthropic",
    "output_config",
    { format: { type: "json_schema", schema } },
    "output_config: Extra inputs are not permitted",
  ],
])("asks %s for structured output, until it refuses", async (api, field, sent, complaint) => {
  const server = await serve(refuse(400, complaint), ok);
  const model = server[api]();
  expect((await ask(model, { replySchema: schema })).message.content).toBe("Ok");
  await ask(model, { replySchema: schema });
  expect(server.requests.map(({ body }) => body[field])).toEqual([sent, undefined, undefined]);
});

describe.each(APIS)("%s", (api) => {
  it("gets a temperature until it refuses one, and none with reasoning", async () => {
    const server = await serve(
      picky(({ body }) => "temperature" in body && "`temperature` is deprecated for this model."),
    );
    expect((await ask(server[api](), { temperature: 0 })).message.content).toBe("Ok");
    await ask(server[api]({ reasoning: "high" }), { temperature: 0 });
    expect(server.requests.map(({ body }) => body.temperature)).toEqual([0, undefined, undefined]);
  });
});
