import { join } from "node:path";
import { parse as parseLeniently } from "jsonc-parser";
import { fieldsOf, parseJson, readText, textsIn } from "../files.ts";
import { claudeFolder, type User } from "../user.ts";

const MANAGED =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
const IN_PROJECT = [".claude/settings.json", ".claude/settings.local.json"];

/** One of Claude Code's settings files. */
export interface SettingsFile {
  file: string;
  /** The project's folder that has it. The user's and the machine's files have none. */
  folder?: string;
  values: Readonly<Record<string, unknown>>;
  isBroken: boolean;
}

/**
 * Claude Code's settings files, the user's and those in a project's `folders`, the weakest first.
 * A stray comma must not cost a deny rule.
 */
export function claudeSettings(user: User, folders: readonly string[]): SettingsFile[] {
  const places: Pick<SettingsFile, "file" | "folder">[] = [
    { file: join(claudeFolder(user), "settings.json") },
    ...folders
      .toReversed()
      .flatMap((folder) => IN_PROJECT.map((name) => ({ file: join(folder, name), folder }))),
    { file: join(MANAGED, "managed-settings.json") },
  ];
  return places.flatMap(({ file, folder }, index) => {
    const text = places.findIndex((other) => other.file === file) === index ? readText(file) : undefined;
    if (text === undefined) return [];
    const parsed = parseJson(text);
    const isBroken = parsed === undefined && text.trim() !== "";
    return { file, folder, values: fieldsOf(isBroken ? parseLeniently(text) : parsed), isBroken };
  });
}

/**
 * The `permissions.deny` rules of Claude Code's settings, as they are written there, such as `Read(./.env)`.
 * `folders` go from the working one up to the project's root.
 */
export function claudeDenyRules(
  user: User,
  folders: readonly string[],
  onBroken?: (file: string) => void,
): { file: string; folder?: string; rule: string }[] {
  return claudeSettings(user, folders).flatMap(({ file, folder, values, isBroken }) => {
    if (isBroken) onBroken?.(file);
    return textsIn(fieldsOf(values.permissions).deny).map((rule) => ({ file, folder, rule }));
  });
}

/** The servers of a project's `.mcp.json` that the user has turned down in Claude Code. */
export function disabledMcpServers(user: User, projectRoot: string): string[] {
  return claudeSettings(user, [projectRoot]).flatMap(({ values }) => textsIn(values.disabledMcpjsonServers));
}
