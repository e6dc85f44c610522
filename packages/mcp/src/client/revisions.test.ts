import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { connect, listen } from "./connect.fixture.ts";
import { MODERN_FILE, modernServer } from "./modern.fixture.mjs";

const SOON = { timeout: 30_000 };

async function modernEndpoint(legacy) {
  const [waits, headers] = [[], []];
  const handler = createMcpHandler((context) => modernServer(context, waits), { legacy });
  const { url } = await listen(async (request, response) => {
    headers.push(request.headers);
    const hungUp = new AbortController();
    response.on("close", () => hungUp.abort());
    const body = request.method === "POST" ? await buffer(request) : undefined;
    const init = { method: request.method, headers: request.headers, body, signal: hungUp.signal };
    const reply = await handler.fetch(new Request(url, init));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? []).pipe(response);
  });
  return { url, waits, headers };
}

test.each([
  ["only the 2026 revision over stdio", () => ({ command: process.execPath, args: [MODERN_FILE] }), "modern"],
  ["only the 2026 revision over HTTP", async () => ({ url: (await modernEndpoint("reject")).url }), "modern"],
  ["every revision", async () => ({ url: (await modernEndpoint("stateless")).url }), "legacy"],
])("a server that speaks %s needs no setting", async (_, start, era) => {
  const { call, warnings } = await connect({ s: { ...(await start()), timeout: 100 } });
  expect(warnings).toEqual([]);
  expect((await call("era")).content).toBe(era);
});

test("in the 2026 revision, a call can be cancelled, and arguments become the headers that a schema asks for", async () => {
  const { url, waits, headers } = await modernEndpoint("reject");
  const { call, warnings } = await connect({ s: { url } });
  const stop = new AbortController();
  const waiting = call("wait", {}, stop.signal);
  await expect.poll(() => waits.length, SOON).toBe(1);
  stop.abort();
  await expect(waiting).rejects.toThrow(/abort/);
  await expect.poll(() => waits[0].aborted, SOON).toBe(true);

  const sent = headers.length;
  expect((await call("era", { region: "eu" })).content).toBe("modern");
  expect(headers.slice(sent).map((each) => each["mcp-param-region"])).toEqual(["eu"]);
  expect(warnings).toEqual([]);
});
