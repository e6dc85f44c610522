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
    const saved = readSettingsText(file).trimEnd() || "{}";
    const { mcpServers: block, ...others } = JSON.parse(saved);
    // Its other keys are no settings. Without any, the text stays as it is, and messages name the right line.
    const text = Object.keys(others).length > 0 ? JSON.stringify({ mcpServers: block }, null, 2) : saved;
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
