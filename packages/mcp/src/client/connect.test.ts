import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { png, scratchFolder } from "@metier/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connect, endpoint, listen, program } from "./connect.fixture.ts";

const eventually = (check) => expect.poll(check, { timeout: 60_000 });
const node = (code) => ({ command: process.execPath, args: ["-e", code] });
const REFUSAL = { jsonrpc: "2.0", error: { code: -32603, message: "GITHUB_TOKEN is missing" } };
const refusing = (then) => `process.stdin.on("data", (line) => {
  console.log(JSON.stringify({ ...${JSON.stringify(REFUSAL)}, id: JSON.parse(line).id })); ${then} })`;
const refuseWith = (status) => (_, response) =>
  response.writeHead(status).end(JSON.stringify({ ...REFUSAL, id: null }));
const isRunning = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim());

describe.each([
  ["stdio", program],
  ["streamable HTTP", endpoint],
])("over %s", (_, start) => {
  test("every page of tools is offered, and only the user's safeTools run unasked", async () => {
    const safeTools = ["pid.get", "mcp__s__waits", "ecko"];
    const { tools, plan, call, warnings } = await connect({ s: { ...(await start()), safeTools } });
    expect(tools).toHaveLength(9);
    expect(await plan("echo", { a: 1 })).toMatchObject({
      riskLevel: "DESTRUCTIVE",
      preview: { summary: "mcp__s__echo", blocks: [{ text: "a: 1" }] },
    });
    expect((await plan("pid_get")).riskLevel).toBe("SAFE");
    expect((await plan("waits")).riskLevel).toBe("SAFE");
    expect(await call("echo", { word: "größe" })).toEqual({ content: '{"word":"größe"}', external: true });
    expect(warnings).toEqual(["The MCP server s has no tool ecko. Correct its safeTools."]);
  });

  test("an interrupted call is cancelled on the server, which stays in use", async () => {
    const { call, warnings } = await connect({ s: await start() });
    const stop = new AbortController();
    const waiting = call("wait", {}, stop.signal);
    const waits = async () => (await call("waits")).content;
    await eventually(waits).toBe('["waiting"]');
    stop.abort();
    await expect(waiting).rejects.toThrow(/abort/);
    await eventually(waits).toBe('["cancelled"]');
    expect(warnings).toEqual([]);
  });

  test("a flood is refused, and the next call works", async () => {
    const { call } = await connect({ s: await start() });
    expect(await call("flood", { size: 17 * 2 ** 20 })).toMatchObject({
      isError: true,
      content: expect.stringContaining("more than 16 MiB"),
    });
    expect((await call("echo")).content).toBe("{}");
  });
});

test.each([
  [{ content: [] }, "(no output)"],
  [{ content: [], structuredContent: { n: 1 } }, '{"n":1}'],
  [{ content: [{ type: "text", text: "one" }], structuredContent: { n: 1 } }, 'one\n{"n":1}'],
  [
    { content: [{ type: "text", text: '{ "b": 2, "a": 1 }' }], structuredContent: { a: 1, b: 2 } },
    '{ "b": 2, "a": 1 }',
  ],
  [{ content: [{ type: "text", text: "one" }], structuredContent: { result: "one" } }, "one"],
  [
    { content: [{ type: "text", text: "one" }], structuredContent: { a: "one", b: 2 } },
    'one\n{"a":"one","b":2}',
  ],
  [
    { content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] },
    "[image/png of 3 bytes left out: only text, PNG, JPEG, GIF and WebP are shown]",
  ],
  [{ content: [{ type: "resource", resource: { uri: "a://b", text: "c" } }] }, "a://b:\nc"],
  [{ content: [{ type: "resource_link", uri: "a://b", name: "c" }] }, "[c](a://b)"],
])("the result %j reads as text", async (result, text) => {
  const { call } = await connect({ s: await endpoint() });
  expect((await call("reply", result)).content).toBe(text);
});

test("an image reaches the model as what its bytes are, unless it is too large", async () => {
  const { call } = await connect({ s: await endpoint() });
  const content = [png(4, 3), png(9_000, 1)].map((bytes) => ({
    type: "image",
    mimeType: "image/jpeg",
    data: bytes.toString("base64"),
  }));
  expect(await call("reply", { content })).toMatchObject({
    content: expect.stringMatching(/^\[Image, 4x3\]\n.*left out: .*scale it down/),
    images: [{ mediaType: "image/png", data: content[0].data }],
  });
});

test("a call's own errors go to the model, and trouble nobody else", async () => {
  const { call, plan, warnings } = await connect({ s: await endpoint() });
  expect(await call("refuse")).toMatchObject({
    isError: true,
    content: expect.stringContaining("no such order"),
  });
  expect(await call("reply", { content: [], isError: true })).toMatchObject({
    isError: true,
    external: true,
  });
  expect(await plan("echo", [1])).toMatchObject({ isError: true });
  expect(warnings).toEqual([]);
});

test("odd schemas are made acceptable, and a malformed tool costs only itself", async () => {
  const oneOf = [{ properties: { id: { type: "number" } } }, { properties: { name: { type: "string" } } }];
  const listed = [
    { name: "bare" },
    { name: "either", inputSchema: { $schema: "x", oneOf }, outputSchema: { $ref: "#/nowhere" } },
    { description: "nameless" },
  ];
  // The cursor never changes, so the second page repeats the first.
  const list = () => ({ tools: listed, nextCursor: "again" });
  const { tools, warnings } = await connect({ s: await endpoint({ list }) });
  expect(tools.map(({ parameters }) => parameters)).toEqual([
    { type: "object", properties: {} },
    { type: "object", properties: { id: { type: "number" }, name: { type: "string" } } },
  ]);
  expect(warnings[0]).toContain("nameless");
});

test.each([
  ["is not installed", () => ({ command: "no-such-server" }), 'there is no program "no-such-server"'],
  [
    "has arguments in its command",
    () => ({ command: "no-such-server --stdio" }),
    "put its arguments in args",
  ],
  ["has no folder", () => ({ ...program(), cwd: join(scratchFolder(), "gone") }), "gone does not exist"],
  ["exits", () => node("console.error('no token'); process.exit(2)"), "it exited with code 2: no token"],
  ["refuses to start", () => node(refusing("")), "bad: GITHUB_TOKEN is missing."],
  ["refuses, and exits", () => node(refusing("process.exit(1)")), "bad: GITHUB_TOKEN is missing."],
  ["refuses over HTTP", () => listen(refuseWith(500)), "it answered 500 (GITHUB_TOKEN is missing)."],
  ["refuses a request as bad", () => listen(refuseWith(400)), "it answered 400 (GITHUB_TOKEN is missing)."],
  ["never answers", () => ({ ...node("setInterval(() => {}, 1e3)"), timeout: 0.1 }), "within 0.1 s"],
  ["never responds", async () => ({ ...(await listen(() => {})), timeout: 0.1 }), "within 0.1 s"],
  ["wants a token", () => listen((_, response) => response.writeHead(401).end()), 'a token in "headers"'],
  ["is a web page", () => listen((_, response) => response.end("<html>")), "does not speak MCP"],
  ["hangs up", () => listen((request) => request.destroy()), "could not be reached"],
  ["has no address", () => ({ url: "mcp" }), "must start with http://"],
  ["has a bad header", async () => ({ ...(await endpoint()), headers: { Key: "a\nb" } }), 'header "Key"'],
  [
    "lists for ever",
    async () => ({
      ...(await endpoint({ list: (at = "") => ({ tools: [], nextCursor: `${at}x` }) })),
      timeout: 100,
    }),
    "past 200 pages",
  ],
])("a server that %s costs one warning", async (_, bad, reason) => {
  const { call, warnings } = await connect({ bad: await bad(), s: await endpoint() });
  expect(warnings).toEqual([expect.stringContaining(reason)]);
  expect(warnings[0]).toMatch(/^Going on without the MCP server bad: /);
  expect((await call("echo")).content).toBe("{}");
});

test("a server that dies in a call says why, and is started again for the next", async () => {
  const { call, warnings } = await connect({ s: program() });
  const first = await call("pid_get");
  await call("helper");
  expect(await call("crash")).toMatchObject({ isError: true });
  expect(warnings).toEqual(["The MCP server s failed on crash: it exited with code 3: out of cheese."]);
  const second = await call("pid_get");
  expect(second.content).toMatch(/^\d+$/);
  expect(second.content).not.toBe(first.content);
});

test("a call that takes too long costs a warning, and the server stays in use", async () => {
  const { plan, call, warnings } = await connect({ s: program() });
  const pid = (await call("pid_get")).content;
  const planned = await plan("wait");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const waiting = planned.run();
  await vi.advanceTimersByTimeAsync(100_000);
  expect(await waiting).toMatchObject({ isError: true });
  expect(warnings).toEqual([expect.stringContaining("failed on wait: it did not answer within 100 s")]);
  expect((await call("pid_get")).content).toBe(pid);
});

test("closing stops a server and what it started, for good", async () => {
  const { call, close } = await connect({ s: program() });
  const pids = [(await call("pid_get")).content, (await call("helper")).content];
  expect(pids.map(isRunning)).toEqual([true, true]);
  await close();
  await eventually(() => pids.map(isRunning)).toEqual([false, false]);
  expect((await call("echo")).content).toContain("closed");
});

test("headers go with every request, a forgotten session is opened anew, and closing ends it", async () => {
  const server = await endpoint();
  const { call, close } = await connect({ s: { url: server.url, headers: { "X-Team": "blue" } } });
  server.sessions.clear();
  const results = await Promise.all([call("echo"), call("echo")]);
  expect(results.map(({ content }) => content)).toEqual(["{}", "{}"]);
  expect(server.sessions.size).toBe(1);
  await close();
  await eventually(() => server.sessions.size).toBe(0);
  expect(new Set(server.requests.map(({ headers }) => headers["x-team"]))).toEqual(new Set(["blue"]));
});

test("a reply that is cut off fails its call without waiting for the time-out", async () => {
  const server = await endpoint();
  const { call } = await connect({ s: { url: server.url, timeout: 1_000 } });
  const waiting = call("wait");
  await eventually(async () => (await call("waits")).content).toBe('["waiting"]');
  server.cut();
  expect(await waiting).toMatchObject({ isError: true });
});
