import { describe, expect, it } from "vitest";
import { APIS } from "./index.ts";
import { ask, ok, picky, serve } from "./server.fixture.ts";

const effortIn = ({ body: { reasoning_effort, reasoning, thinking, output_config } }) =>
  JSON.parse(JSON.stringify({ reasoning_effort, reasoning, thinking, output_config }));
const warningsIn = ({ events }) => events.filter(({ type }) => type === "warning").map(({ code }) => code);

it.each([
  ["openai", "high", { reasoning_effort: "high" }],
  ["responses", "high", { reasoning: { effort: "high", summary: "auto" } }],
  ["responses", "none", { reasoning: { effort: "none" } }],
  ["anthropic", "max", { thinking: { type: "adaptive" }, output_config: { effort: "max" } }],
  ["anthropic", "minimal", { thinking: { type: "adaptive" }, output_config: { effort: "low" } }],
  ["anthropic", "none", { thinking: { type: "disabled" } }],
])("%s is asked for the effort %s", async (api, reasoning, fields) => {
  const server = await serve(ok);
  await ask(server[api]({ reasoning }));
  expect(effortIn(server.requests[0])).toEqual(fields);
});

describe.each(APIS)("%s", (api) => {
  it("is asked for no effort without the setting, or for a short reply", async () => {
    const server = await serve(ok);
    await ask(server[api]());
    await ask(server[api]({ reasoning: "high" }), { maxOutputTokens: 200 });
    expect(server.requests.map(effortIn)).toEqual([{}, {}]);
  });
});

it.each([
  ["openai", "none", "Unsupported value: 'reasoning_effort' does not support 'none' with this model.", {}],
  ["openai", "high", '"small" does not support thinking', {}],
  ["responses", "none", "Unsupported value: 'none' is not supported with the 'small' model.", {}],
  ["responses", "high", "Unsupported parameter: 'reasoning.effort' is not supported with this model.", {}],
  [
    "anthropic",
    "none",
    '"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive".',
    {},
  ],
  [
    "anthropic",
    "xhigh",
    "This model does not support effort level 'xhigh'.",
    { thinking: { type: "adaptive" } },
  ],
])("%s that refuses %s goes on without it, and says so once", async (api, reasoning, complaint, left) => {
  const server = await serve(picky(({ raw }) => /effort|disabled/.test(raw) && complaint));
  const model = server[api]({ reasoning });
  expect([warningsIn(await ask(model)), warningsIn(await ask(model))]).toEqual([["reasoning-refused"], []]);
  expect(server.requests.slice(1).map(effortIn)).toEqual([left, left]);
});

it.each([
  [
    "anthropic",
    "adaptive",
    "adaptive thinking is not supported on this model",
    { thinking: { type: "enabled", budget_tokens: 16_000 } },
  ],
  [
    "responses",
    "summary",
    "Your organization must be verified to generate reasoning summaries.",
    { reasoning: { effort: "high" } },
  ],
])("%s that refuses %s still reasons", async (api, word, complaint, fields) => {
  const server = await serve(picky(({ raw }) => raw.includes(word) && complaint));
  expect(warningsIn(await ask(server[api]({ reasoning: "high" })))).toEqual([]);
  expect(effortIn(server.requests[1])).toEqual(fields);
});
