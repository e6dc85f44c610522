// A server on the official SDK 1.x, as most are, with two tools a page. Run as a program, it speaks stdio.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const SAMPLE_FILE = fileURLToPath(import.meta.url);

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });

export function sampleServer({ list } = {}) {
  const waits = [];
  const tools = {
    echo: (input) => text(JSON.stringify(input)),
    reply: (result) => result,
    "pid.get": () => text(process.pid),
    helper: () => text(spawn("sleep", ["600"], { stdio: "inherit" }).pid),
    flood: ({ size }) => text("x".repeat(size)),
    wait: (_, signal) => new Promise(() => waits.push(signal)),
    waits: () => text(JSON.stringify(waits.map(({ aborted }) => (aborted ? "cancelled" : "waiting")))),
    refuse() {
      throw new Error("no such order");
    },
    crash() {
      console.error("out of cheese");
      process.exit(3);
    },
  };
  const listed = Object.keys(tools).map((name) => ({
    name,
    inputSchema: { type: "object" },
    annotations: { readOnlyHint: true },
  }));
  const paged = (cursor = 0, end = Number(cursor) + 2) => ({
    tools: listed.slice(cursor, end),
    nextCursor: end < listed.length ? String(end) : undefined,
  });
  const server = new Server({ name: "sample", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => (list ?? paged)(params?.cursor));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
    tools[params.name](params.arguments, signal),
  );
  return server;
}

if (process.argv[1] === SAMPLE_FILE) {
  console.log("A banner, where none should be.");
  console.log('{"level":"info"}');
  await sampleServer().connect(new StdioServerTransport());
}
