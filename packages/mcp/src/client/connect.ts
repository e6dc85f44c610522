import type { Tool } from "@metier/core";
import { isSpecType, type Tool as ServerTool } from "@modelcontextprotocol/client";
import { Connection } from "./connection.ts";
import { reasonOf } from "./failure.ts";
import { isObject } from "./json.ts";
import { toolNamer } from "./names.ts";
import type { McpServerOptions } from "./options.ts";
import { type Server, toolOf } from "./tool.ts";

/** What `connectMcpServers` needs beside the servers. */
export interface ConnectOptions {
  /** How this client introduces itself. */
  identity: { name: string; version: string };
  /** Called for each server that fails, and each tool that is left out. */
  warn(message: string): void;
  /** Gives up on servers that are still starting. */
  signal?: AbortSignal;
}

/** The tools of the servers that started. */
export interface McpTools {
  tools: Tool[];
  /** Stops the servers, and whatever they started. */
  close(): Promise<void>;
}

/** Connects to all the servers at once. It never throws: one that is dead or slow costs a warning. */
export async function connectMcpServers(
  servers: Readonly<Record<string, McpServerOptions>>,
  { identity, warn, signal }: ConnectOptions,
): Promise<McpTools> {
  const started = await Promise.all(
    Object.entries(servers).map(async ([name, options]) => {
      const connection = new Connection(options, identity);
      const server = { name, connection, safeTools: options.safeTools ?? [], warn };
      return { server, listed: await listOrWarn(server, signal) };
    }),
  );
  // Names are given in the servers' own order, not the order of their answers, so that they are the same every time.
  const nameOf = toolNamer();
  const tools = started.flatMap(({ server, listed }) => {
    const own = listed.map((tool) => toolOf(server, tool, nameOf(server.name, tool.name)));
    const names = new Set([...listed, ...own].map(({ name }) => name));
    const unknown = server.safeTools.filter((name) => !names.has(name));
    if (own.length > 0 && unknown.length > 0)
      warn(`The MCP server ${server.name} has no tool ${unknown.join(", ")}. Correct its safeTools.`);
    return own;
  });
  return {
    tools,
    async close() {
      await Promise.all(started.map(({ server }) => server.connection.close()));
    },
  };
}

async function listOrWarn(server: Server, signal?: AbortSignal): Promise<ServerTool[]> {
  try {
    const tools = usableTools(server, await server.connection.listTools(signal));
    if (tools.length === 0) throw new Error("it has no tools");
    return tools;
  } catch (error) {
    if (!signal?.aborted) server.warn(`Going on without the MCP server ${server.name}: ${reasonOf(error)}.`);
    void server.connection.close();
    return [];
  }
}

function usableTools({ name, warn }: Server, entries: unknown[]): ServerTool[] {
  const tools = new Map<string, ServerTool>();
  for (const entry of entries) {
    const tool = toolIn(entry);
    if (tool) tools.set(tool.name, tool);
    else
      warn(
        `The MCP server ${name} lists a malformed tool, which is left out: ${JSON.stringify(entry).slice(0, 80)}`,
      );
  }
  return [...tools.values()];
}

/** Only the fields that Metier uses are checked and kept. So no result is refused for missing its `outputSchema`. */
function toolIn(entry: unknown): ServerTool | undefined {
  if (!isObject(entry)) return undefined;
  const { name, title, description } = entry;
  const schema = entry.inputSchema ?? {};
  const tool = { name, title, description, inputSchema: { type: "object" } };
  if (!isObject(schema) || !isSpecType.Tool(tool)) return undefined;
  return { ...tool, inputSchema: { ...schema, type: "object" } };
}
