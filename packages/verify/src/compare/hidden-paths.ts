import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment, Folders, InstalledSkill, Library, LibraryView } from "@metier/library";
import { isWithin, LEDGER_PATH, realPathOf, type Skill } from "@metier/skills";
import { evalPlaceOf, regressionFolder } from "../cases/files.ts";
import { extentOf, familyOf, headOf } from "../family.ts";
import { checkoutsAround } from "./checkouts.ts";

/** Where a run could find the answers, or another version of the skill. */
export interface HiddenPaths {
  /** The skill's real files, its namesakes, its source and the eval files: a copy of the repository lacks them. */
  withheld: string[];
  /** Those, and whatever holds history or copies. No tool of a run can read them. */
  hidden: string[];
}

/** Where a verification takes place. */
export interface Surroundings extends Folders {
  readonly env: Environment;
  /** What the project's and the user's lock files pin. */
  readonly installed: readonly Pick<InstalledSkill, "id" | "source" | "subpath">[];
}

/** The surroundings of a library. A lock file that cannot be read names no source. */
export async function surroundingsOf({ folders, records }: Library, env: Environment): Promise<Surroundings> {
  const pinned = (scope: "project" | "user"): Promise<Surroundings["installed"]> =>
    records.sources(scope).catch(() => []);
  return { ...folders, env, installed: [...(await pinned("project")), ...(await pinned("user"))] };
}

/** What must be kept from any run that tests this skill. */
export function hiddenPathsOf(surroundings: Surroundings, view: LibraryView, skill: Skill): HiddenPaths {
  const { home, env, projectRoot } = surroundings;
  const userHome = realPathOf(home?.user ?? env.HOME ?? homedir());
  const head = headOf(view, skill);
  const namesakes = [...view.registry.leftOut.keys()].filter(({ id }) => id === head.id);
  const sources = localSources(surroundings, head.id, userHome);
  // A folder that holds the home folder holds the user's programs, and a skills folder the other skills.
  const isNeeded = (folder: string): boolean =>
    [userHome, realPathOf(tmpdir())].some((path) => isWithin(path, folder)) ||
    view.roots.some(({ path }) => realPathOf(path) === folder);
  const withheld = outermost([
    ...[...familyOf(view, head), ...namesakes].flatMap((each) => [extentOf(each), each.path]),
    dirname(evalPlaceOf(skill).cases),
    regressionFolder(projectRoot),
    // The ledger holds, word for word, the skills that were made from it.
    join(projectRoot, dirname(LEDGER_PATH)),
    ...sources
      .flatMap(({ root, folder }) => [folder, join(root, "evals")])
      .filter((path) => existsSync(path) && !isWithin(projectRoot, path) && !isNeeded(path)),
  ]);

  const checkouts = [realPathOf(skill.path), projectRoot, ...sources.map(({ folder }) => folder)].flatMap(
    checkoutsAround,
  );
  const copies = checkouts.flatMap(({ root, others }) =>
    others.flatMap((other) => [
      other,
      ...withheld
        .filter((path) => isWithin(path, root))
        .map((path) => join(other, relative(root, path)))
        .filter(existsSync),
    ]),
  );
  const hidden = [
    ...withheld,
    ...(home ? [home.metier] : []),
    ...[projectRoot, ...sources.map(({ root }) => root), ...copies].filter((folder) => !isNeeded(folder)),
    ...checkouts.flatMap(({ gitFolders }) => gitFolders),
  ];
  return { withheld, hidden: [...new Set(hidden)] };
}

/** The folders on this machine that a skill was installed from, and its own folder in each. */
function localSources(
  { installed, projectRoot }: Surroundings,
  id: string,
  userHome: string,
): { root: string; folder: string }[] {
  return installed.flatMap(({ id: pinned, source, subpath = "" }) => {
    const path = source.startsWith("file:///") ? fileURLToPath(source) : source.replace(/^~(?=\/)/, userHome);
    const root = realPathOf(resolve(projectRoot, path));
    const isLocal = (isAbsolute(path) || path.startsWith(".")) && existsSync(root);
    return pinned === id && isLocal ? { root, folder: join(root, subpath) } : [];
  });
}

function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths.map(realPathOf))].filter(
    (path, _, all) => !all.some((other) => other !== path && isWithin(path, other)),
  );
}
