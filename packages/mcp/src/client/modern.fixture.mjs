// A server on the official SDK 2.x. Run as a program, it speaks stdio, and only the 2026-07-28 revision.
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export const MODERN_FILE = fileURLToPath(import.meta.url);

export function modernServer({ era }, waits = []) {
  const server = new Server({ name: "modern", version: "1" }, { capabilities: { tools: {} } });
  const properties = { region: { type: "string", "x-mcp-header": "Region" } };
  const tools = ["era", "wait"].map((name) => ({ name, inputSchema: { type: "object", properties } }));
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
    params.name === "wait"
      ? new Promise(() => waits.push(mcpReq.signal))
      : { content: [{ type: "text", text: era }] },
  );
  return server;
}

if (process.argv[1] === MODERN_FILE) serveStdio(modernServer, { legacy: "reject" });
