import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Environment, type Folders, foldersUp, gitFolders, type LibraryView } from "@metier/library";
import { isWithin, LEDGER_PATH, realPathOf, type Skill } from "@metier/skills";
import { evalPlaceOf, regressionFolder } from "../cases/files.ts";
import { extentOf, familyOf, headOf } from "../family.ts";

/** Where a run could find the answers, or another version of the skill. */
export interface HiddenPaths {
  /** The skill's real files, its namesakes and the eval files: a copy of the repository lacks them. */
  withheld: string[];
  /** Those, and whatever holds history. No tool of a run can read them. */
  hidden: string[];
}

/** Where a verification takes place. */
export interface Surroundings extends Folders {
  readonly env: Environment;
}

/** What must be kept from any run that tests this skill. */
export function hiddenPathsOf(
  { home, env, projectRoot }: Surroundings,
  view: LibraryView,
  skill: Skill,
): HiddenPaths {
  const head = headOf(view, skill);
  const namesakes = [...view.registry.leftOut.keys()].filter(({ id }) => id === head.id);
  const places = [
    ...[...familyOf(view, head), ...namesakes].flatMap((each) => [extentOf(each), each.path]),
    dirname(evalPlaceOf(skill).cases),
    regressionFolder(projectRoot),
    // The ledger holds, word for word, the skills that were made from it.
    join(projectRoot, dirname(LEDGER_PATH)),
  ];
  const withheld = places
    .map(realPathOf)
    .filter((path, _, all) => !all.some((other) => other !== path && isWithin(path, other)));
  // A project that is the home folder holds the user's programs, and one that is a skills folder the other skills.
  const needsProject =
    isWithin(realPathOf(home?.user ?? env.HOME ?? homedir()), projectRoot) ||
    view.roots.some(({ path }) => realPathOf(path) === projectRoot);
  const hidden = [
    ...withheld,
    ...(home ? [home.metier] : []),
    ...(needsProject ? [] : [projectRoot]),
    ...gitFoldersAbove(realPathOf(skill.path)),
  ];
  return { withheld, hidden };
}

/** The git folders above a path, a worktree's shared one too. They hold its earlier versions. */
function gitFoldersAbove(path: string): string[] {
  return foldersUp(dirname(path))
    .filter((folder) => existsSync(join(folder, ".git")))
    .flatMap((root) => [join(root, ".git"), gitFolders(root).common]);
}
