import { describe, expect, it, vi } from "vitest";
import { isSmallLocalModel } from "../index.ts";
import { ask, json, refuse, routes, serve } from "../server.fixture.ts";

const signal = new AbortController().signal;
const listing = (fields, id = "small") =>
  json(200, {
    data: [
      { id: "other", max_model_len: 999 },
      { id, ...fields },
    ],
  });

async function lookedUp(server, { api = "openai", ...options } = {}) {
  const model = server[api]({ windowCache: new Map(), ...options });
  const warnings = await model.lookUp(signal);
  return { window: model.contextWindow, warnings, model };
}

it.each([
  ["vLLM", {}, { "/v1/models": listing({ max_model_len: 32_768 }) }, 32_768],
  ["OpenRouter", { model: "small:nitro" }, { "/v1/models": listing({ context_length: 163_840 }) }, 163_840],
  [
    "Anthropic",
    { api: "anthropic" },
    { "/v1/models?limit=1000": listing({ max_input_tokens: 100_000 }) },
    100_000,
  ],
  [
    "Anthropic, by an alias",
    { api: "anthropic" },
    {
      "/v1/models": listing({}, "small-20251001"),
      "/v1/models/small": json(200, { max_input_tokens: 100_000 }),
    },
    100_000,
  ],
  [
    "llama.cpp",
    {},
    {
      "/v1/models": listing({ meta: { n_ctx_train: 32_768 } }),
      "/props": json(200, { default_generation_settings: { n_ctx: 8192 } }),
    },
    8192,
  ],
  [
    "llama.cpp's router",
    {},
    {
      "/props": json(200, { role: "router", default_generation_settings: { n_ctx: 0 } }),
      "/props?model=small": json(200, { default_generation_settings: { n_ctx: 8192 } }),
    },
    8192,
  ],
  ["a model of a million tokens", {}, { "/v1/models": listing({ context_length: 1_000_000 }) }, 200_000],
  [
    "the user, who wants more",
    { contextWindow: 900_000 },
    { "/v1/models": listing({ context_length: 1_000_000 }) },
    900_000,
  ],
  ["a server that does not say", {}, { "/v1/models": listing({ context_length: -1 }) }, undefined],
])("the window is learned from %s", async (_, options, table, window) => {
  expect(await lookedUp(await serve(routes(table)), options)).toMatchObject({ window, warnings: [] });
});

it.each([32_768, undefined])("a warm start asks nothing, when the window was %s", async (tokens) => {
  const server = await serve(listing({ max_model_len: tokens }));
  const windowCache = new Map();
  await lookedUp(server, { windowCache });
  server.requests.length = 0;
  expect((await lookedUp(server, { windowCache })).window).toBe(tokens);
  expect(server.requests).toEqual([]);
});

it("an old figure is used at once, and refreshed in the background", async () => {
  const held = [];
  const server = await serve(listing({ max_model_len: 8192 }), (response) => held.push(response));
  const windowCache = new Map();
  await lookedUp(server, { windowCache });
  for (const entry of windowCache.values()) entry.checkedAt = 0;
  const { window, model } = await lookedUp(server, { windowCache });
  expect(window).toBe(8192);
  await vi.waitFor(() => expect(held).toHaveLength(1), 10_000);
  listing({ max_model_len: 16_384 })(held[0]);
  await vi.waitFor(() => expect(model.contextWindow).toBe(16_384), 10_000);
  expect([...windowCache.values()]).toMatchObject([{ tokens: 16_384 }]);
});

it("a server that stays silent is waited for once, and one that is down is not cached", async () => {
  const [silent, down, windowCache] = [await serve(() => {}), await serve(), new Map()];
  down.close();
  await lookedUp(down, { windowCache });
  expect(windowCache.size).toBe(0);
  await lookedUp(silent, { windowCache, idleTimeoutMs: 20 });
  expect([...windowCache.values()]).toEqual([{ checkedAt: 0 }]);
});

it.each([401, 503])("a look-up that ends in %i is tried again at the next start", async (status) => {
  const [server, windowCache] = [
    await serve(refuse(status, "Not now"), listing({ max_model_len: 8192 })),
    new Map(),
  ];
  await lookedUp(server, { windowCache });
  const { model } = await lookedUp(server, { windowCache });
  await vi.waitFor(() => expect(model.contextWindow).toBe(8192), 10_000);
});

it("a 429 for a request that is too large is an overflow, and its limit becomes the window", async () => {
  const server = await serve(
    refuse(
      429,
      "Request too large for small in organization org-1 on tokens per min (TPM): Limit 30000, Requested 41000.",
    ),
  );
  const model = server.responses();
  await expect(ask(model)).rejects.toMatchObject({ code: "context-overflow" });
  expect([server.requests.length, model.contextWindow]).toEqual([1, 30_000]);
});

describe("Ollama", () => {
  function ollama({ context, loaded = false, shown = {} }) {
    return serve(
      routes({
        "/v1/models": listing({ owned_by: "library" }, "small:latest"),
        "/api/ps": (response) =>
          json(200, { models: loaded ? [{ name: "small:latest", context_length: context }] : [] })(response),
        "/api/show": json(200, { model_info: { "qwen3.context_length": 40_960 }, ...shown }),
        "/api/generate": (response) => {
          loaded = true;
          json(200, { done: true, done_reason: "load" })(response);
        },
      }),
    );
  }

  it.each([
    ["is loaded", { context: 16_384, loaded: true }, 16_384],
    ["has yet to be loaded", { context: 32_768 }, 32_768],
    ["sets its own", { context: 4096, shown: { parameters: 'stop "x"\nnum_ctx   12000' } }, 12_000],
    ["runs in its cloud", { shown: { remote_host: "https://example.com" } }, 40_960],
  ])("gives the window of a model that %s", async (_, state, window) => {
    expect(await lookedUp(await ollama(state))).toMatchObject({ window, warnings: [] });
  });

  it.each([
    ["as it is loaded", { context: 4096 }, {}],
    ["in a version that does not say", {}, {}],
    ["whatever the user has set", { context: 4096 }, { id: "ollama:small", contextWindow: 32_000 }],
  ])("gets a warning with the remedy for its default, %s", async (_, state, options) => {
    const windowCache = new Map();
    const { warnings, model } = await lookedUp(await ollama(state), { windowCache, ...options });
    expect(warnings).toEqual([
      {
        type: "warning",
        code: "small-window",
        message: expect.stringMatching(/4,096.*OLLAMA_CONTEXT_LENGTH=/),
      },
    ]);
    expect(await model.lookUp(signal)).toEqual([]);
    // The next run must see whether the remedy was taken.
    expect(windowCache.size).toBe(0);
  });
});

it.each([
  ["qwen3:0.6b", {}, true],
  ["granite-4.0-350m-Q8_0.gguf", {}, true],
  ["Qwen3-30B-A3B", {}, false],
  ["qwen2.5-14b-instruct-1m", {}, false],
  ["local", { "/v1/models": json(200, { data: [{ id: "x", meta: { n_params: 352e6 } }] }) }, true],
  [
    "llama3.2",
    {
      "/v1/models": listing({}),
      "/api/tags": json(200, { models: [{ name: "llama3.2:latest", details: { parameter_size: "3.2B" } }] }),
    },
    true,
  ],
  ["unknown", {}, false],
])("%s is known to be small or not", async (model, table, small) => {
  const { baseUrl } = await serve(routes(table));
  expect(await isSmallLocalModel({ api: "openai", baseUrl, model })).toBe(small);
});

it("a small model that is not local does not count", async () => {
  expect(
    await isSmallLocalModel({ api: "openai", baseUrl: "https://models.invalid/v1", model: "qwen3:0.6b" }),
  ).toBe(false);
});
