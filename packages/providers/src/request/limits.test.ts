import { describe, expect, it } from "vitest";
import { ask, delta, json, ok, refuse, routes, serve, stream } from "../server.fixture.ts";

const PIECE = "word ".repeat(10_000);
const data = (event) => `data: ${JSON.stringify(event)}\n\n`;
const BLOCK = data({ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } });

/** Writes for as long as the other side reads. */
function endless(piece, first = "") {
  return (response) => {
    let count = 0;
    const write = () => {
      while (!response.destroyed && response.write(piece(count++)));
    };
    response.writeHead(200, { "content-type": "text/event-stream" }).on("drain", write).write(first);
    write();
  };
}

it.each([
  ["openai", "text", () => data(delta({ content: PIECE })), "2 MiB"],
  ["openai", "reasoning", () => data(delta({ reasoning_content: PIECE })), "2 MiB"],
  [
    "openai",
    "arguments",
    () => data(delta({ tool_calls: [{ index: 0, function: { arguments: PIECE } }] })),
    "2 MiB",
  ],
  [
    "openai",
    "calls",
    (index) => data(delta({ tool_calls: [{ index, function: { name: "a" } }] })),
    "1000 calls",
  ],
  ["responses", "text", () => data({ type: "response.output_text.delta", delta: PIECE }), "2 MiB"],
  [
    "anthropic",
    "text",
    () => data({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text: PIECE } }),
    "2 MiB",
  ],
  ["anthropic", "one line", () => PIECE, "64 MiB"],
])("%s: a reply of endless %s is cut, and not asked for again", async (api, _, piece, limit) => {
  const server = await serve(endless(piece, api === "anthropic" ? BLOCK : ""));
  await expect(ask(server[api]())).rejects.toThrow(`was too long, and was cut off (it passed ${limit})`);
  expect(server.requests).toHaveLength(1);
});

describe("a 429 whose wait is in its body", () => {
  const retryInfo = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.021s" };

  it.each([
    [
      "OpenAI",
      refuse(429, "Rate limit reached on tokens per min. Please try again in 21ms. Visit the site."),
    ],
    [
      "Gemini",
      json(429, [
        { error: { code: 429, message: "You exceeded your current quota.", details: [retryInfo] } },
      ]),
    ],
  ])("is waited for, from %s", async (_, answer) => {
    const server = await serve(answer, ok);
    expect((await ask(server.openai())).events[0]).toMatchObject({ type: "retry", delayMs: 21 });
  });

  it.each([
    ["Please try again in 2m59.5s.", 180],
    ["Please try again in 1h2m.", 3720],
    ["Please retry after 86400 seconds. Please go here.", 86_400],
  ])("is reported when it is long: %s", async (words, seconds) => {
    const server = await serve(refuse(429, words));
    await expect(ask(server.openai())).rejects.toThrow(`Try again in ${seconds} s.`);
  });
});

const ending = (fields) => stream({ type: "message_delta", delta: fields }, { type: "message_stop" });

it.each([
  [
    "anthropic",
    ending({
      stop_reason: "refusal",
      stop_details: { category: "cyber", explanation: "It asks for thinking blocks." },
    }),
    "cyber: It asks for thinking blocks",
  ],
  [
    "openai",
    stream({
      choices: [
        {
          delta: {},
          finish_reason: "content_filter",
          content_filter_results: { hate: { filtered: false }, violence: { filtered: true } },
        },
      ],
    }),
    "reply: violence)",
  ],
  ["openai", stream(delta({}, "content_filter: RECITATION")), "reply: RECITATION"],
  [
    "responses",
    stream({ type: "response.incomplete", response: { incomplete_details: { reason: "content_filter" } } }),
    "a content filter",
  ],
])("%s: a refusal gives its reason", async (api, answer, reason) => {
  const server = await serve(answer);
  const asking = ask(server[api]({ reasoning: "high" }));
  await expect(asking).rejects.toMatchObject({ code: "rejected", message: expect.stringContaining(reason) });
  expect(server.requests).toHaveLength(1);
});

it("an unknown model's error offers the server's own names, the nearest first", async () => {
  const ids = [...Array.from({ length: 20 }, (_, index) => `embedding-${index}`), "smaller", "bad\u001b[2J"];
  const server = await serve(
    routes({
      "/v1/responses": refuse(404, "The model `small` does not exist"),
      "/v1/models": json(200, { data: ids.map((id) => ({ id })) }),
    }),
  );
  await expect(ask(server.responses({ windowCache: new Map() }))).rejects.toMatchObject({
    code: "unknown-model",
    message: expect.stringMatching(/It offers: smaller, embedding-0, .* and 6 more\.$/),
  });
});
