import { posix } from "node:path";

/** A skill that an agent took up: by its name, and by its file where the agent read one. */
export interface SkillLoad {
  name: string;
  /** As the agent wrote it, so it may be relative. */
  path?: string;
  /** The user asked for it by name. */
  byUser?: boolean;
}

const READER = /(?:^|[\s"'`(/])(?:cat|sed|head|tail|less|more|nl|bat|awk|type|Get-Content)\s/;
// Writing the file is no load, and a later page of it is not a second one.
const NOT_A_LOAD = /\bsed\s+(?:-\w+\s+)*-i|\bsed\s+-n\s+\W*(?!1,)\d+,|>\s*["']?[^\s>]*SKILL\.md/;
const SKILL_FILE =
  /(["'])((?:~|\.{0,2}\/|\.\w)[^"'\n]*?\/SKILL\.md)\1|(?<![^\s"'`=(])((?:[^\s"'`=(]*\/)?SKILL\.md)(?![\w.])/g;
const CHANGE_FOLDER = /\bcd\s+["']?([^\s"']+)/;

/** The load that reading this file is, if it is a skill's. */
export function loadOfFile(path: string): SkillLoad[] {
  const name = posix.basename(posix.dirname(path));
  return posix.basename(path) === "SKILL.md" && /[^.]/.test(name) ? [{ name, path }] : [];
}

/** The skills that a shell command prints, or that a script which wraps such commands does. */
export function loadsOfCommand(command: string, folder = "."): SkillLoad[] {
  if (!command.includes("SKILL.md")) return [];
  const paths = new Set<string>();
  let current = folder;
  const resolve = (path: string): string => (/^[/~$]/.test(path) ? path : posix.join(current, path));
  for (const part of command.replaceAll('\\"', '"').split(/&&|\|\|?|;|\n|\\n/)) {
    const entered = CHANGE_FOLDER.exec(part)?.[1];
    if (entered) current = resolve(entered);
    const reader = READER.exec(part);
    if (!reader || NOT_A_LOAD.test(part)) continue;
    const operands = part.slice(reader.index + reader[0].length);
    for (const [, , quoted, bare] of operands.matchAll(SKILL_FILE)) paths.add(resolve(quoted ?? bare ?? ""));
  }
  return [...paths].filter((path) => !/[*?]/.test(path)).flatMap(loadOfFile);
}
