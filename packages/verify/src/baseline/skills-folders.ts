import { dirname, join, relative, sep } from "node:path";
import { type Library, type LibraryView, viewOf } from "@metier/library";
import { isWithin, realPathOf, type Skill, SkillRegistry, type SkillRoot, skillRoots } from "@metier/skills";
import type { BaseRef } from "./base-ref.ts";

const IN_SKILLS_FOLDER = /^(.+?)[\\/]\.\w+[\\/]skills(?:[\\/]|$)/;
/** As in a session, these hold no package of the project's own. */
const PASSED_OVER = /^(?:\.|node_modules$|vendor$|site-packages$)/;

/**
 * The repository's skills folders in which something has changed since the ref, a monorepo's too. Each comes with the
 * library of an agent that reads that folder first, so that a skill which is shadowed here can be verified there.
 */
export async function changedFolders(
  library: Library,
  view: LibraryView,
  base: BaseRef,
): Promise<{ root: SkillRoot; view: LibraryView }[]> {
  const { projectRoot, home } = library.folders;
  const packages = home ? packagesIn(await base.files(), library.folders.cwd, view) : [];
  const skills = (await library.read(packages)).registry.onDisk().filter(base.touchesSkill);
  const isChanged = ({ path }: SkillRoot): boolean =>
    isWithin(path, projectRoot) &&
    (base.touches(realPathOf(path)) ||
      base.touches(path) ||
      skills.some((each) => isWithin(each.path, path)));

  const found = view.roots.filter(isChanged).map((root) => ({ root, view: readingFirst(view, [root]) }));
  for (const folder of packages) {
    const above = packages.filter((other) => isWithin(folder, other)).reverse();
    for (const root of rootsIn(folder).filter(isChanged))
      found.push({ root, view: readingFirst(await library.read(above), [root, ...above.flatMap(rootsIn)]) });
  }
  return found;
}

/** The folders below `cwd` that have or had a skills folder, each before those inside it. */
function packagesIn(files: readonly string[], cwd: string, { registry }: LibraryView): string[] {
  const holders = files
    .filter((file) => isWithin(file, cwd))
    .flatMap((file) => IN_SKILLS_FOLDER.exec(relative(cwd, file))?.[1] ?? []);
  const isFixture = (folder: string): boolean =>
    registry.onDisk().some(({ path }) => isWithin(folder, join(dirname(path), "evals")));
  return [...new Set(holders)]
    .filter((folder) => !folder.split(sep).some((name) => PASSED_OVER.test(name)))
    .map((folder) => join(cwd, folder))
    .filter((folder) => !isFixture(folder))
    .sort();
}

function rootsIn(folder: string): SkillRoot[] {
  return skillRoots({ cwd: folder, projectRoot: folder });
}

/** The same skills, with those of these folders claiming their ids first. */
function readingFirst(view: LibraryView, first: readonly SkillRoot[]): LibraryView {
  const { registry, settings, trusted } = view;
  const rank = ({ path }: Skill): number => {
    const index = first.findIndex((root) => isWithin(path, root.path));
    return index < 0 ? first.length : index;
  };
  const skills = registry.onDisk().sort((a, b) => rank(a) - rank(b));
  const heldBack = [...registry.leftOut.values()].filter(({ code }) => code !== "shadowed");
  const diagnostics = registry.diagnostics.filter(({ code }) => code !== "shadowed");
  return viewOf(
    new SkillRegistry({ skills, diagnostics }, new Map(heldBack.map((each) => [each.path, each]))),
    {
      roots: [...new Map([...first, ...view.roots].map((root) => [root.path, root])).values()],
      settings,
      trusted,
      trials: new Set(skills.filter(view.isTrial).map(({ path }) => path)),
    },
  );
}
