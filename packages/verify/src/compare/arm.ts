import { existsSync } from "node:fs";
import { mkdtemp, symlink } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { type LibraryView, locationOf, skillFolders, viewOf } from "@metier/library";
import {
  isEval,
  isWithin,
  readSkillFiles,
  realPathOf,
  type Skill,
  SkillLoader,
  SkillRegistry,
} from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { ancestorsOf, extentOf, familyOf, headOf } from "../family.ts";
import { writeTree } from "../write-tree.ts";
import { type HiddenPaths, hiddenPathsOf, type Surroundings } from "./hidden-paths.ts";

const PACKAGE_FOLDERS = ["node_modules", ".venv", "venv"];

/** The library as one arm sees it, and what is kept from its runs. */
export interface ArmSetup extends HiddenPaths {
  skills: LibraryView;
  /** The id that the skill has in this arm, which a rename makes another. */
  id: string;
  /** What other agents may call a copy of it: they go by a folder's name too. */
  names: string[];
}

/** The files that one arm has for a skill. With `standIn`, they are those of another skill, in its own shape. */
export interface SkillContent {
  files: readonly TreeFile[];
  standIn?: Skill;
}

/**
 * The real library with one skill replaced by `content`, or left out. The skill's whole family is copied below
 * `parent`, without `evals/`, under a name that does not tell the arm, and read from there by the real loader.
 */
export async function prepareArm(
  surroundings: Surroundings,
  real: LibraryView,
  skill: Skill,
  { content, parent }: { content: SkillContent | undefined; parent: string },
): Promise<ArmSetup> {
  const head = headOf(real, skill);
  const family = familyOf(real, head);
  const gone = content ? [] : familyOf(real, skill);
  const copied = content?.standIn ? [content.standIn] : family.filter((each) => !gone.includes(each));
  const top = content?.standIn ?? head;
  const root = await mkdtemp(join(parent, "skills-"));
  const origin = dirname(locationOf(top));
  const packages: string[] = [];
  const places: string[] = [];
  for (const member of copied) {
    const folder = join(root, relative(origin, dirname(member.path)));
    const isTested = content && (content.standIn || member.id === skill.id);
    const own = isTested ? content.files : readSkillFiles(member).files;
    if (isTested) places.push(...own.map(({ path }) => join(folder, path)));
    await writeTree(
      folder,
      own.filter((file) => !isEval(file)),
    );
    // What a skill's scripts have installed is part of no version, and both arms need it.
    for (const name of PACKAGE_FOLDERS) {
      const installed = join(extentOf(member), name);
      if (!existsSync(installed) || realPathOf(installed) !== installed) continue;
      await symlink(installed, join(folder, name));
      packages.push(installed);
    }
  }

  const copies = skillsCopiedTo(root, top);
  const skills = real.registry
    .all()
    .flatMap((each) => (each === head ? copies : family.includes(each) ? [] : each));
  const { withheld, hidden } = hiddenPathsOf(surroundings, real, skill);
  const others = skillFolders(real, surroundings.projectRoot).filter(
    (path) => !withheld.some((other) => isWithin(path, other)),
  );
  const view = asIfPromoted(real, skill, { skills, readable: [root, ...packages, ...others] });
  const id = copies.find(({ path }) => places.includes(path))?.id ?? skill.id;
  const names = [...new Set([id, skill.id, basename(locationOf(skill), ".md")])];
  return { skills: view, id, names, withheld, hidden: [...hidden, parent] };
}

/** The copies, read as their original was: a command needs no frontmatter, and a plugin's skill may go by `kit:plan`. */
function skillsCopiedTo(path: string, { id, scope, plugin, command }: Skill): Skill[] {
  const prefix = id.slice(0, id.indexOf(":") + 1);
  const { skills } = new SkillLoader({ roots: [{ path, scope, plugin, commands: command }] }).discover();
  return skills.map((copy) => ({
    ...copy,
    id: prefix + copy.id,
    parent: copy.parent && prefix + copy.parent,
  }));
}

/** A library of these skills, in which the one under test is switched on and not marked as a trial. */
function asIfPromoted(
  real: LibraryView,
  skill: Skill,
  { skills, readable }: { skills: Skill[]; readable: string[] },
): LibraryView {
  const tested = [skill, ...ancestorsOf(real, skill)];
  const disabled = real.settings.disabled?.filter(
    (id) => !tested.some((each) => each === real.registry.get(id)),
  );
  const registry = new SkillRegistry({ skills, diagnostics: [] });
  const trials = real.registry.all().filter((each) => each !== skill && real.isTrial(each));
  return viewOf(registry, {
    roots: readable.map((path) => ({ path, scope: "extra" })),
    settings: { ...real.settings, disabled },
    trials: new Set(trials.flatMap(({ id }) => registry.get(id)?.path ?? [])),
  });
}
