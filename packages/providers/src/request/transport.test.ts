import { once } from "node:events";
import { afterEach, describe, expect, it, vi } from "vitest";
import { listModels } from "../index.ts";
import {
  ask,
  DONE,
  delta,
  hang,
  json,
  outputText,
  refuse,
  says,
  serve,
  stream,
  user,
} from "../server.fixture.ts";

const KEY = ["inert", "key", "for", "tests"].join("-");
const BEARER = { authorization: `Bearer ${KEY}` };
const KEY_HEADERS = { openai: BEARER, responses: BEARER, anthropic: { "x-api-key": KEY } };

afterEach(() => void vi.unstubAllEnvs());

describe.each(["openai", "responses", "anthropic"] as const)("%s", (api) => {
  it("takes no key, header or address from the environment", async () => {
    const elsewhere = await serve(refuse(400, "No"));
    for (const prefix of ["OPENAI", "ANTHROPIC"]) {
      for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
        vi.stubEnv(`${prefix}_${name}`, "leaked");
      vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, "x-extra: leaked\nauthorization: leaked");
      vi.stubEnv(`${prefix}_BASE_URL`, elsewhere.baseUrl);
    }
    const server = await serve(refuse(400, "No"));
    await expect(ask(server[api]())).rejects.toThrow("400 No");
    expect(JSON.stringify(server.requests[0]?.headers)).not.toMatch(/leaked|authorization|api-key/);
    expect(elsewhere.requests).toEqual([]);
  });

  it("follows a redirect on its own server, and sends nothing to another", async () => {
    const elsewhere = await serve(says("Ok"));
    const server = await serve(
      json(308, {}, { location: "/moved" }),
      json(307, {}, { location: elsewhere.baseUrl }),
    );
    await expect(ask(server[api]({ apiKey: KEY }))).rejects.toThrow(`it redirects to ${elsewhere.baseUrl}`);
    expect(server.requests[1]).toMatchObject({
      url: "/moved",
      headers: KEY_HEADERS[api],
      body: { model: "small" },
    });
    expect(elsewhere.requests).toEqual([]);
  });

  it("lists models, given an address and a key as people paste them", async () => {
    const server = await serve(json(200, { data: [{ id: "small" }, { id: "large" }] }));
    const names = await listModels({ api, baseUrl: ` ${server.baseUrl}/ `, apiKey: `${KEY}\r\n` });
    expect(names).toEqual(["large", "small"]);
    expect(server.requests[0]).toMatchObject({
      url: expect.stringMatching(/^\/v1\/models/),
      headers: KEY_HEADERS[api],
    });
  });
});

it("keeps its connection, and opens another without a word when the server resets it", async () => {
  const server = await serve(says("One"), (response) => response.socket?.resetAndDestroy(), says("Two"));
  const model = server.openai();
  await ask(model);
  await new Promise(setImmediate);
  expect((await ask(model)).events).toEqual([{ type: "text", text: "Two" }]);
  expect(server.requests[1]?.port).toBe(server.requests[0]?.port);
});

describe.each([
  ["openai", [delta({ content: "Ok" }), DONE]],
  [
    "responses",
    [{ type: "response.completed", response: { status: "completed", output: [outputText("Ok")] } }],
  ],
  [
    "anthropic",
    [
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "Ok" } },
      { type: "message_stop" },
    ],
  ],
] as const)("the end of a stream of %s", (api, events) => {
  it("is its last event, and a response that is left open is then closed", async () => {
    let closed: Promise<unknown>;
    const server = await serve((response) => {
      closed = once(response, "close");
      return hang(...events)(response);
    });
    expect((await ask(server[api]())).message.content).toBe("Ok");
    await closed;
    expect(server.requests).toHaveLength(1);
  });

  it("needs no blank line after it", async () => {
    const last = events.at(-1);
    const bare = typeof last === "string" ? last.trim() : `data: ${JSON.stringify(last)}`;
    const server = await serve(stream(...events.slice(0, -1), bare));
    expect((await ask(server[api]())).message.content).toBe("Ok");
  });
});

it("reports an error whose response is left open", async () => {
  const server = await serve((response) => response.writeHead(400).write('{"error":{"message":"No"}}'));
  await expect(ask(server.openai())).rejects.toThrow("400 No");
});

it("replaces half of a surrogate pair, and nothing else", async () => {
  const server = await serve(says("Ok"));
  await ask(server.openai(), { messages: [user("😀 \\ud83d \ud83d")] });
  expect(server.requests[0]?.body.messages[1]?.content).toBe("😀 \\ud83d \uFFFD");
});
