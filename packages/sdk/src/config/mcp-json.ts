import { join } from "node:path";
import { disabledMcpServers } from "@metier/agents/layout";
import { messageOf } from "@metier/core";
import type { Environment } from "@metier/library";
import * as z from "zod";
import { parseSettings, readSettingsText } from "./file.ts";
import type { PathBase } from "./schema.ts";
import type { Settings } from "./settings.ts";

const FILE = z.object({ mcpServers: z.record(z.string(), z.unknown()).nullish() });

/** The servers of the project's `.mcp.json`, less those turned down in Claude Code. A faulty one costs no other. */
export function mcpJsonServers(
  base: PathBase,
  env: Environment,
  warn: (message: string, code: string) => void,
): Settings["mcpServers"] {
  const file = join(base.folder, ".mcp.json");
  // Each server is read as one line, whose number is not the file's.
  const unnumbered = (message: string) => message.replaceAll(`${file}:1:`, `${file}:`);
  const onIgnored = (message: string) => warn(unnumbered(message), "ignored-setting");
  const disabled = disabledMcpServers({ home: base.home, env }, base.folder);
  const servers: Settings["mcpServers"] = {};
  for (const [name, server] of entriesIn(file, warn).filter(([name]) => !disabled.includes(name))) {
    try {
      const text = JSON.stringify({ mcpServers: { [name]: server } });
      Object.assign(servers, parseSettings(text, file, base, onIgnored).mcpServers);
    } catch (error) {
      warn(`Going on without the server ${name}. ${unnumbered(messageOf(error))}`, "mcp-server");
    }
  }
  return servers;
}

function entriesIn(file: string, warn: (message: string, code: string) => void): [string, unknown][] {
  try {
    const { data } = FILE.safeParse(JSON.parse(readSettingsText(file).trim() || "{}"));
    if (!data) throw new Error("its mcpServers must be an object of servers by name.");
    return Object.entries(data.mcpServers ?? {});
  } catch (error) {
    warn(`Going on without the servers of ${file}: ${messageOf(error)}`, "mcp-server");
    return [];
  }
}
