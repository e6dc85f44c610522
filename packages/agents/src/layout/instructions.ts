import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { entriesOf, isFolder, realPath } from "../files.ts";
import { claudeFolder, codexFolder, type User } from "../user.ts";

const MAX_RULE_FOLDERS = 200;
const CODE =
  /^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|`[^`\n]*`|<!--[\s\S]*?(?:-->|(?![\s\S]))/gm;
const IMPORT = /(?<=^|[\s(*_])@((?:\\ |[^\s#]){1,1000})/g;

/** The file that Codex reads in place of a folder's `AGENTS.md`. */
export const CODEX_OVERRIDE = "AGENTS.override.md";

/** A file of instructions for an agent. */
export interface InstructionFile {
  path: string;
  /** Its frontmatter may limit it to some `paths`. */
  isRule?: boolean;
}

/** The user's instructions for Codex and for Claude Code, and their rules. */
export function userInstructions(user: User): InstructionFile[] {
  const [claude, codex] = [claudeFolder(user), codexFolder(user)];
  return [
    ...present(join(codex, CODEX_OVERRIDE), join(codex, "AGENTS.md")).slice(0, 1),
    ...present(join(claude, "CLAUDE.md")),
    ...rulesIn(join(claude, "rules")),
  ];
}

/** What Claude Code reads in a project's folder beside its `CLAUDE.md`. */
export function folderInstructions(folder: string): InstructionFile[] {
  return [
    ...present(join(folder, ".claude/CLAUDE.md")),
    ...rulesIn(join(folder, ".claude/rules")),
    ...present(join(folder, "CLAUDE.local.md")),
  ];
}

/** The paths that a file's `@path` words name, outside code and comments. Many are no file: `@alice`, `@types/node`. */
export function importsIn(text: string, file: string, home: string | undefined): string[] {
  return [...text.replace(CODE, " ").matchAll(IMPORT)].flatMap(([, written = ""]) => {
    const path = written.replaceAll("\\ ", " ").replace(/[.,;:!?)*_]{1,5}$/, "");
    if (!path.startsWith("~/")) return resolve(dirname(file), path);
    return home === undefined ? [] : join(home, path.slice(2));
  });
}

function present(...paths: string[]): InstructionFile[] {
  return paths.filter((path) => existsSync(path)).map((path) => ({ path }));
}

/** Rules are often shared through links, which may go round. */
function rulesIn(folder: string, seen = new Set<string>()): InstructionFile[] {
  if (!existsSync(folder) || seen.has(realPath(folder)) || seen.size >= MAX_RULE_FOLDERS) return [];
  seen.add(realPath(folder));
  return entriesOf(folder)
    .map(({ name }) => join(folder, name))
    .sort()
    .flatMap((path) =>
      isFolder(path) ? rulesIn(path, seen) : /\.md$/i.test(path) ? { path, isRule: true } : [],
    );
}
