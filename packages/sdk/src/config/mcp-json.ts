import { join } from "node:path";
import { disabledMcpServers } from "@metier/agents/layout";
import { messageOf } from "@metier/core";
import type { Environment } from "@metier/library";
import { parseSettings, readSettingsText } from "./file.ts";
import type { PathBase } from "./schema.ts";
import type { Settings } from "./settings.ts";

/** The servers of the project's `.mcp.json`, less those turned down in Claude Code. A broken file has none, and a warning. */
export function mcpJsonServers(
  base: PathBase,
  env: Environment,
  warn: (message: string, code: string) => void,
): Settings["mcpServers"] {
  const file = join(base.folder, ".mcp.json");
  try {
    // Nothing else in it may count as a setting.
    const text = JSON.stringify(
      { mcpServers: JSON.parse(readSettingsText(file).trim() || "{}").mcpServers },
      null,
      2,
    );
    const { mcpServers = {} } = parseSettings(text, file, base, (message) =>
      warn(message, "ignored-setting"),
    );
    const disabled = disabledMcpServers({ home: base.home, env }, base.folder);
    return Object.fromEntries(Object.entries(mcpServers).filter(([name]) => !disabled.includes(name)));
  } catch (error) {
    warn(`Going on without the servers of ${file}: ${messageOf(error)}`, "mcp-server");
    return {};
  }
}
