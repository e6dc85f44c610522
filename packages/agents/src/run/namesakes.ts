import { basename, dirname, join } from "node:path";
import { entriesOf, isFolder, isWithin, readText, realPath } from "../files.ts";
import { claudePlugins } from "../layout/plugins.ts";
import { claudeFolder, codexFolder, type User } from "../user.ts";
import type { OfferedSkill } from "./skills.ts";

const MAX_DEPTH = 8;
const NOT_SEARCHED = ["node_modules", ".git"];

/** Which copies of a skill to look for. */
export interface Wanted {
  names: readonly string[];
  /** Real paths. A skill in one of these counts as a copy, unless it is in `kept`. */
  hidden: readonly string[];
  kept: ReadonlySet<string>;
}

/** Every copy of a skill among the user's own skills, commands and plugins, for any agent: folders and files. */
export function findNamesakes(user: User, alsoIn: readonly string[], wanted: Wanted): string[] {
  const codex = codexFolder(user);
  const places = [
    ...ownSkillFolders(user),
    ...[join(claudeFolder(user), "commands"), ...claudePlugins(user).folders],
    ...[join(codex, "plugins"), join(codex, ".tmp"), "/etc/codex/skills"],
    ...alsoIn,
  ];
  const names = new Set(wanted.names.map((name) => name.toLowerCase()));

  function isCopy(file: string, folder: string): boolean {
    const declared = /^name:[ \t]*["']?(.*?)["']?\s*$/m.exec(readText(file) ?? "")?.[1] ?? "";
    if (names.has(basename(folder).toLowerCase()) || names.has(declared.toLowerCase())) return true;
    const real = realPath(file);
    return !wanted.kept.has(real) && wanted.hidden.some((path) => isWithin(real, path));
  }

  function search(folder: string, above: string[]): string[] {
    const real = realPath(folder);
    if (above.length > MAX_DEPTH || above.includes(real)) return [];
    const entries = entriesOf(folder).filter(({ name }) => !NOT_SEARCHED.includes(name));
    const skill = entries.find(({ name }) => name.toLowerCase() === "skill.md");
    if (skill && above.length > 0 && isCopy(join(folder, skill.name), folder)) return [folder];
    return entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path)))
        return search(path, [...above, real]);
      const isCard = !skill && /\.md$/i.test(entry.name) && names.has(entry.name.slice(0, -3).toLowerCase());
      return isCard ? [path] : [];
    });
  }
  return [...new Set([...new Set(places)].flatMap((place) => search(place, [])))];
}

/** A skill may call its scripts as `~/.claude/skills/<name>/…`, so the user's copies there lead to the arm's own. */
export function standInsFor(
  user: User,
  copies: readonly string[],
  tested: OfferedSkill | undefined,
): Map<string, string> {
  if (!tested || basename(tested.path) !== "SKILL.md") return new Map();
  const folders = ownSkillFolders(user);
  const replaced = copies.filter((copy) => folders.includes(dirname(copy)) && isFolder(copy));
  return new Map(replaced.map((copy) => [copy, realPath(dirname(tested.path))]));
}

function ownSkillFolders(user: User): string[] {
  return [claudeFolder(user), codexFolder(user), join(user.home, ".agents")].map((each) =>
    join(each, "skills"),
  );
}
