import { join } from "node:path";
import { parse as parseLeniently } from "jsonc-parser";
import { fieldsOf, parseJson, readText, textsIn } from "../files.ts";
import { claudeFolder, type User } from "../user.ts";

const MANAGED =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** One of Claude Code's settings files. */
export interface SettingsFile {
  file: string;
  scope: "user" | "project";
  values: Readonly<Record<string, unknown>>;
  isBroken: boolean;
}

/** Claude Code's settings files that apply in a project, the weakest first. A stray comma must not cost a deny rule. */
export function claudeSettings(user: User, projectRoot: string): SettingsFile[] {
  const places = [
    [join(claudeFolder(user), "settings.json"), "user"],
    [join(projectRoot, ".claude/settings.json"), "project"],
    [join(projectRoot, ".claude/settings.local.json"), "project"],
    [join(MANAGED, "managed-settings.json"), "user"],
  ] as const;
  return places.flatMap(([file, scope], index) => {
    const text = places.findIndex(([other]) => other === file) === index ? readText(file) : undefined;
    if (text === undefined) return [];
    const parsed = parseJson(text);
    const isBroken = parsed === undefined && text.trim() !== "";
    return { file, scope, values: fieldsOf(isBroken ? parseLeniently(text) : parsed), isBroken };
  });
}

/** The `permissions.deny` rules of Claude Code's settings, as they are written there, such as `Read(./.env)`. */
export function claudeDenyRules(
  user: User,
  projectRoot: string,
  onBroken?: (file: string) => void,
): { file: string; rule: string }[] {
  return claudeSettings(user, projectRoot).flatMap(({ file, values, isBroken }) => {
    if (isBroken) onBroken?.(file);
    return textsIn(fieldsOf(values.permissions).deny).map((rule) => ({ file, rule }));
  });
}

/** The servers of a project's `.mcp.json` that the user has turned down in Claude Code. */
export function disabledMcpServers(user: User, projectRoot: string): string[] {
  return claudeSettings(user, projectRoot).flatMap(({ values }) => textsIn(values.disabledMcpjsonServers));
}
