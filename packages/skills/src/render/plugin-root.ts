import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Skill } from "../skill.ts";

const REFERENCE =
  /(?<!\\)\$(?:\{CLAUDE_PLUGIN_ROOT(?::-[^{}]*)?\}|CLAUDE_PLUGIN_ROOT\b)("?)((?:\/[\p{L}\p{N}_.@+-]+)+)/gu;

/** A place where a body names a file or folder of its plugin. */
export interface PluginReference {
  /** As written: the variable and the path. */
  text: string;
  index: number;
  /** From the plugin's root. */
  path: string;
  /** The quote that closes right after the variable, if one does. */
  quote: string;
}

/** The paths that a body names below `${CLAUDE_PLUGIN_ROOT}`. */
export function pluginReferences(body: string): PluginReference[] {
  return [...body.matchAll(REFERENCE)].map(({ 0: text, 1: quote = "", 2: path = "", index }) => ({
    index,
    // A full stop after a path ends the sentence.
    text: text.replace(/(?<=[^./])\.+$/, ""),
    path: path.slice(1).replace(/(?<=[^./])\.+$/, ""),
    quote,
  }));
}

/**
 * The folder that `${CLAUDE_PLUGIN_ROOT}` means for a skill: its plugin's, else the nearest with a plugin's manifest,
 * else one above the skill that has a file which the body names.
 */
export function pluginRootOf(skill: Pick<Skill, "path" | "plugin">, body: string): string | undefined {
  if (skill.plugin) return skill.plugin.root;
  if (!body.includes("CLAUDE_PLUGIN_ROOT")) return undefined;
  const above = foldersFrom(dirname(skill.path));
  const named = pluginReferences(body);
  const likely = above.filter((_, level) => level === 0 || basename(above[level - 1] ?? "") === "skills");
  return (
    above.find((folder) => existsSync(join(folder, ".claude-plugin/plugin.json"))) ??
    likely.find((folder) => named.some(({ path }) => existsSync(join(folder, path))))
  );
}

function foldersFrom(folder: string): string[] {
  return folder === dirname(folder) ? [] : [folder, ...foldersFrom(dirname(folder))];
}
