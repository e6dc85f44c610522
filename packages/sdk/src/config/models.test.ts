import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { createUser, startEndpoint } from "@metier/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { createRuntime } from "../index.ts";
import { say } from "../runtime.fixture.ts";
import { EXAMPLE_MODELS } from "./models.ts";

const FILE = ".metier/config.yaml";
const TOKEN = "inert-value-for-tests";

async function open(user, env, options) {
  const runtime = await createRuntime({ cwd: user.project, env: { ...user.env, ...env }, ...options });
  onTestFinished(() => runtime.close());
  return runtime;
}

const hello = async (runtime) => say(await runtime.sessions.create(), "hello");

/** A server whose `answer` gives a list of events to stream, an object to send, or nothing for a 404. */
async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      body: await json(incoming).catch(() => undefined),
    };
    const reply = answer(request, requests.push(request));
    if (!Array.isArray(reply)) return response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply));
    response.end(reply.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

const CHAT = [{ choices: [{ delta: { content: "Ok" }, finish_reason: "stop" }] }];
const message = (text, stop_reason = "end_turn") => [
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
  { type: "message_delta", delta: { stop_reason } },
  { type: "message_stop" },
];

test("the manual's examples are those of the messages", () => {
  const manual = readFileSync(new URL("../../../../doc/models.md", import.meta.url), "utf8");
  for (const name of Object.values(EXAMPLE_MODELS)) expect(manual).toContain(`METIER_MODEL=${name}\``);
});

test("Responses is the default at OpenAI's own address, and only there", async () => {
  const providers = {
    europe: { baseUrl: "https://eu.api.openai.com/v1" },
    like: { baseUrl: "https://api.openai.com.invalid/v1" },
  };
  const apis = async (env) =>
    (await (await open(createUser(), env, { settings: { providers } })).config.show()).providers.map(
      ({ api }) => api,
    );
  expect(await apis()).toEqual(["responses", "anthropic", "openai", "responses", "openai"]);
  expect((await apis({ OPENAI_BASE_URL: "https://gateway.invalid/v1" }))[0]).toBe("openai");
});

test("encrypted reasoning goes back after a resume, with the effort that was set", async () => {
  const reasoning = {
    type: "reasoning",
    id: "rs_1",
    summary: [],
    encrypted_content: `gAAAAAB${randomBytes(1500).toString("base64url")}`,
  };
  const output = [reasoning, { type: "message", content: [{ type: "output_text", text: "Ok" }] }];
  const server = await serve(({ body }) => body && [{ type: "response.completed", response: { output } }]);
  const user = createUser({
    home: {
      [FILE]: `model: p:m\nreasoning: High\nproviders:\n  p: {baseUrl: "${server.url}/v1", api: responses}`,
    },
  });
  const session = await (await open(user)).sessions.create();
  await say(session, "one");
  await say(await (await open(user)).sessions.resume(session.id), "two");
  expect(server.requests.at(-1).body).toMatchObject({
    store: false,
    reasoning: { effort: "high" },
    input: [{}, reasoning, {}, {}],
  });
});

describe.each([
  ["openai", "OPENAI_BASE_URL", CHAT],
  ["anthropic", "ANTHROPIC_BASE_URL", message("Ok")],
])("the address of %s", (name, variable, events) => {
  test.each([
    ["the variable beats the user's file", () => ({}), "/variable"],
    ["a host's other settings leave the variable alone", () => ({ timeout: 5 }), "/variable"],
    ["a host's address beats the variable", (url) => ({ baseUrl: `${url}/host` }), "/host"],
  ])("%s", async (_, hosts, path) => {
    const { url, requests } = await serve(() => events);
    const user = createUser({ home: { [FILE]: `providers:\n  ${name}: {baseUrl: "${url}/file"}` } });
    const settings = { model: `${name}:m`, contextWindow: 9000, providers: { [name]: hosts(url) } };
    expect((await hello(await open(user, { [variable]: `${url}/variable` }, { settings }))).end.answer).toBe(
      "Ok",
    );
    expect(requests.map((request) => request.url.slice(0, path.length))).toEqual([path]);
  });
});

describe("a provider's headers", () => {
  const settings = (url) =>
    `model: p:m\nproviders:\n  p:\n    baseUrl: ${url}\n    headers:\n      X-Token: Bearer \${GATE}\n      x-plain: ${TOKEN}\n      x-blank: \${NONE:-}\n`;

  test("are filled in, and never shown, to the model's commands either", async () => {
    const seen = [];
    const endpoint = await startEndpoint([
      { calls: [["bash", { command: "env" }]] },
      (response) => response.writeHead(400).end(`No ${seen[seen.push(response.req.headers) - 1]["x-token"]}`),
    ]);
    const user = createUser({ home: { [FILE]: settings(endpoint.url) } });
    const runtime = await open(user, { GATE: `${TOKEN}-2\n` }, { approve: async () => true });
    const { events, results } = await hello(runtime);
    expect(seen).toMatchObject([{ "x-token": `Bearer ${TOKEN}-2`, "x-plain": TOKEN }]);
    expect(seen[0]).not.toHaveProperty("x-blank");
    expect(results[0]).toContain("PATH=");
    expect(JSON.stringify([events, await runtime.config.show()])).not.toContain(TOKEN);
  });

  test("name a variable that is not set", async () => {
    const runtime = await open(createUser({ home: { [FILE]: settings("http://127.0.0.1:1") } }));
    await expect(runtime.sessions.create()).rejects.toThrow(
      "providers.p.headers.X-Token uses GATE, which is not set.",
    );
  });

  test("show whoever is to trust them which variables they send", async () => {
    const runtime = await open(createUser({ project: { [FILE]: settings("http://127.0.0.1:1") } }));
    const shown = JSON.stringify((await runtime.config.show()).trust);
    expect([shown.includes("{GATE}"), shown.includes(TOKEN)]).toEqual([true, false]);
  });
});

describe("the window", () => {
  const skills = Object.fromEntries(
    Array.from({ length: 45 }, (_, index) => [
      `.metier/skills/s${index}/SKILL.md`,
      `---\nname: s${index}\ndescription: ${"Does a thing well. ".repeat(15)}\n---\nBody.`,
    ]),
  );

  test("is cached between runs, and a damaged cache costs one look-up", async () => {
    const server = await serve(({ body }) => (body ? CHAT : { data: [{ id: "m", max_model_len: 32_768 }] }));
    const [user, env] = [createUser(), { OPENAI_BASE_URL: `${server.url}/v1`, METIER_MODEL: "m" }];
    const windowAtStart = async () => (await (await open(user, env)).sessions.create()).model.contextWindow;
    await hello(await open(user, env));
    expect(await windowAtStart()).toBe(32_768);
    const folder = join(user.home, ".metier/cache/windows");
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), '{"vers');
    expect(await windowAtStart()).toBeUndefined();
    await hello(await open(user, env));
    expect(await windowAtStart()).toBe(32_768);
  });

  test("that nobody knows holds sixty file reads to 128,000 tokens, with the usual catalog", async () => {
    let reads = 0;
    const endpoint = await startEndpoint(({ tools }) =>
      tools && reads++ < 60 ? { calls: [["read_file", { path: "big.txt" }]] } : "Done.",
    );
    const user = createUser({ project: { ...skills, "big.txt": `${"word ".repeat(20)}\n`.repeat(250) } });
    expect((await hello(await open(user, endpoint.env))).end.reason).toBe("done");
    const largest = Math.max(...endpoint.requests.map((request) => JSON.stringify(request).length / 4));
    expect([largest > 90_000, largest < 128_000]).toEqual([true, true]);
    await hello(await open(user, endpoint.env, { settings: { skills: { catalogBudget: 8000 } } }));
    expect(endpoint.requests.at(-1).messages[0]).toEqual(endpoint.requests[0].messages[0]);
  });

  test("that fills up during Anthropic's reply is compacted, and the half reply is void", async () => {
    const server = await serve((_, count) =>
      count === 2 ? message("Half", "model_context_window_exceeded") : message("Ok"),
    );
    const env = {
      ANTHROPIC_BASE_URL: server.url,
      METIER_MODEL: "anthropic:m",
      METIER_CONTEXT_WINDOW: "200000",
    };
    const session = await (await open(createUser(), env)).sessions.create();
    await say(session, "one");
    const { events, end } = await say(session, "two");
    expect(events.map(({ type }) => type)).toEqual(["text", "retry", "compaction", "text", "reply", "end"]);
    expect(end).toMatchObject({ reason: "done", answer: "Ok" });
  });

  test("of Ollama's default is warned of before the first request", async () => {
    const running = { models: [{ name: "m:latest", context_length: 4096 }] };
    const server = await serve(({ url, body }) => (body ? CHAT : url === "/api/ps" ? running : undefined));
    const settings = { model: "ollama:m", providers: { ollama: { baseUrl: `${server.url}/v1` } } };
    const events = (await (await open(createUser(), {}, { settings })).sessions.create()).send("hello");
    for await (const event of events) {
      expect(event).toMatchObject({ type: "warning", code: "small-window" });
      break;
    }
    expect(server.requests.map(({ url }) => url).sort()).toEqual(["/api/ps", "/props", "/v1/models"]);
  });
});

test("none of Metier's own tools has a keyword that Gemini refuses", async () => {
  const endpoint = await startEndpoint(["Ok"]);
  await hello(await open(createUser(), endpoint.env, { approve: async () => true }));
  const sent = JSON.stringify(endpoint.requests[0].tools);
  expect(sent).toContain("write_skill");
  expect(sent).not.toMatch(/propertyNames|\$schema/);
});
