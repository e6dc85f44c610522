import { existsSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, fieldsOf, readText, textsIn } from "../files.ts";
import { codexFolder } from "../user.ts";
import { agentFolders, type Place } from "./place.ts";
import { type Plugin, pluginsIn } from "./plugins.ts";
import { claudeSettings, type SettingsFile } from "./settings.ts";
import { CODEX_BUNDLED } from "./skills.ts";

type Unread = { path: string; message: string };

const SERVERS = "Copy those that you want into the setting mcpServers.";
const FOLDERS = {
  claude: {
    agents: "Claude Code's sub-agents are not read. Make a skill of each that you want, with context: fork.",
    "output-styles": "Claude Code's output styles are not read. Put the one that you use into AGENTS.md.",
  },
  codex: {
    [`skills/${CODEX_BUNDLED}`]: "Codex's own skills are about its own tools, and are not read.",
    "plugins/cache": "Codex's plugins are not read. Add a plugin's skills folder to skills.dirs.",
    rules: "Codex's rules for commands are not read. Put them into approval.allow and approval.deny.",
  },
};
/** Each with its key in a manifest, and its usual place. */
const PLUGIN_PARTS = {
  hooks: ["hooks", "hooks/hooks.json"],
  "sub-agents": ["agents", "agents"],
  "MCP servers": ["mcpServers", ".mcp.json"],
  "language servers": ["lspServers", ".lsp.json"],
} as const;

/** What Claude Code and Codex have here that Metier does not take, each with what to do about it. */
export function unreadFiles(place: Place): Unread[] {
  const folders = (["claude", "codex"] as const).flatMap((agent) =>
    agentFolders(place, agent).flatMap((folder) =>
      Object.entries(FOLDERS[agent]).map(([name, message]) => ({ path: join(folder.path, name), message })),
    ),
  );
  return [
    ...pluginsIn(place).flatMap(inPlugin),
    ...claudeSettings(place, place.folders).flatMap(inSettings),
    ...inCodexConfig(join(codexFolder(place), "config.toml")),
    ...folders.filter(({ path }) => entriesOf(path).length > 0),
  ];
}

function inPlugin({ key, root: path, state, declared }: Plugin): Unread[] {
  const parts = Object.entries(PLUGIN_PARTS).flatMap(([part, [field, file]]) =>
    declared[field] || existsSync(join(path, file)) ? part : [],
  );
  const message = {
    enabled: parts.length > 0 && `Of the plugin ${key}, these are not taken: ${parts.join(", ")}.`,
    disabled: `The plugin ${key} is not enabled in Claude Code. Run: claude plugin enable ${key}`,
    "needs-trust": `Only this project's settings enable the plugin ${key}. Run: metier trust`,
    missing: `The files of the plugin ${key} are gone. Run: claude plugin install ${key}`,
  }[state];
  return message ? [{ path, message }] : [];
}

function inSettings({ file: path, values, isBroken }: SettingsFile): Unread[] {
  const { allow, ask } = fieldsOf(values.permissions);
  return textsIn([
    isBroken && "It is not valid JSON, so some of its plugins and deny rules may be missed. Correct it.",
    Object.keys(fieldsOf(values.hooks)).length > 0 && "Its hooks are never run.",
    textsIn(allow).length > 0 &&
      "Its permissions.allow grants nothing here. Copy the rules that you want into approval.allow.",
    textsIn(ask).length > 0 &&
      "Its permissions.ask is not read. Set approval.edits: ask, or copy its rules into approval.deny.",
    values.skillOverrides !== undefined && "Its skillOverrides are not read. Use: metier skill disable <id>",
  ]).flatMap((message) => (message ? { path, message } : []));
}

function inCodexConfig(path: string): Unread[] {
  const text = readText(path) ?? "";
  return textsIn([
    /^\s*\[?mcp_servers\b/m.test(text) && `Its MCP servers are not started. ${SERVERS}`,
    /^\s*\[*skills\.config\b/m.test(text) &&
      "The skills that it turns off are on here. Use: metier skill disable <id>",
  ]).map((message) => ({ path, message }));
}
