import { messageOf, type Tool } from "@metier/core";
import { connectMcpServers, type McpServerOptions } from "@metier/mcp";
import { maskSecrets } from "@metier/skills";
import type { ClientContext } from "./context.ts";
import { IDENTITY } from "./identity.ts";
import { serverOptions } from "./server-options.ts";

// OpenAI refuses a request with more than 128 tools, and about ten are Metier's own.
const MANY_TOOLS = 118;

/** The tools of the servers in the settings, which run until the runtime closes or `signal` aborts. */
export async function connectServers(context: ClientContext, signal?: AbortSignal): Promise<Tool[]> {
  // A server's error output may quote its token.
  const warn = (message: string): void => context.warn(maskSecrets(message), "mcp-server");
  const servers: Record<string, McpServerOptions> = {};
  for (const [name, settings] of Object.entries(context.settings.mcpServers)) {
    try {
      if (!settings.disabled) servers[name] = serverOptions(context, settings);
    } catch (error) {
      warn(`Going on without the MCP server ${name}: ${messageOf(error)}.`);
    }
  }
  const closing = new AbortController();
  const connecting = connectMcpServers(servers, { identity: IDENTITY, warn, signal: closing.signal });
  const close = async (): Promise<void> => {
    closing.abort();
    await (await connecting).close();
  };
  context.lifetime.onClose(close);
  signal?.addEventListener("abort", close);
  if (signal?.aborted) await close();
  const { tools } = await connecting;
  if (tools.length > MANY_TOOLS)
    warn(
      `The MCP servers have ${tools.length} tools, which some providers refuse. Mark a server "disabled: true".`,
    );
  return tools;
}
