import { existsSync } from "node:fs";
import type { Library, LibraryView } from "@metier/library";
import { isWithin, readSkillFiles, realPathOf, type Skill } from "@metier/skills";
import type { BaseRef } from "../baseline/base-ref.ts";
import { changedFolders } from "../baseline/skills-folders.ts";
import { evalPlaceOf } from "../cases/files.ts";
import type { VerifyFailure } from "../types.ts";
import { filesHash, shortHash } from "../verdicts/hashes.ts";
import { heldBack } from "./targets.ts";

/** A skill to verify. With `elsewhere`, that takes another library than the one in use. */
export interface Target {
  id: string;
  skill: Skill;
  elsewhere?: { view: LibraryView; base: BaseRef };
}

/** The skills that may have changed since a ref, the changed files that no longer load as one, and the skills that are gone. */
export interface Changes {
  targets: Target[];
  broken: VerifyFailure[];
  removed: Skill[];
}

/** What has changed in the library in use, in the copies that it shadows, and in a monorepo's folders below it. */
export async function changedSince(library: Library, view: LibraryView, base: BaseRef): Promise<Changes> {
  const found = [changesIn(view, base)];
  for (const { root, view: there } of await changedFolders(library, view, base)) {
    const elsewhere = { view: there, base: await base.seenFrom(there) };
    const { targets, ...rest } = changesIn(there, elsewhere.base);
    // One that is shadowed within its own folder cannot be run, and its failure says how to mend that.
    const shadowed = [...there.registry.leftOut.keys()]
      .filter((skill) => isWithin(skill.path, root.path) && isChecked(skill) && base.touchesSkill(skill))
      .map((skill) => ({ id: skill.id, skill }));
    found.push({ ...rest, targets: [...targets, ...shadowed].map((each) => ({ ...each, elsewhere })) });
  }

  const targets = new Map<string, Target>();
  for (const target of found.flatMap((each) => each.targets)) {
    const change = await changeHash(target.skill, target.elsewhere?.base ?? base);
    if (!targets.has(change)) targets.set(change, target);
  }
  return {
    targets: [...targets.values()],
    broken: onceEach(found.flatMap(({ broken }) => broken)),
    removed: onceEach(found.flatMap(({ removed }) => removed)),
  };
}

function changesIn(view: LibraryView, base: BaseRef): Changes {
  const { registry } = view;
  const known = new Set(registry.onDisk().map(({ path }) => path));
  const present = [...registry.all(), ...heldBack(view)];
  const broken = registry.diagnostics
    .filter(
      ({ severity, path }) => severity === "error" && !known.has(path) && base.touches(realPathOf(path)),
    )
    .map(({ path, code, message }) => ({ id: path, path, error: { code, message } }));
  // A namesake in the user's own folders can shadow a skill of the project's, which is still there.
  const isGone = ({ path, parent }: Skill): boolean =>
    (parent !== undefined || !known.has(path)) && !broken.some((file) => file.path === path);
  return {
    targets: present
      .filter(isChecked)
      .filter(base.mayDiffer)
      .map((skill) => ({ id: skill.id, skill })),
    broken,
    removed: base.missingFrom(present).filter(isChecked).filter(isGone),
  };
}

/** A command is a user's shorthand, and is held to cases only once it has some. */
function isChecked(skill: Skill): boolean {
  return !skill.command || existsSync(evalPlaceOf(skill).cases);
}

/** Copies that were alike at the ref and are alike now have the same hash, and so share one verdict. */
async function changeHash(skill: Skill, base: BaseRef): Promise<string> {
  try {
    const [now, before] = [readSkillFiles(skill), await base.contentOf(skill)];
    const [hash, former] = [filesHash(now.files), before && filesHash(before.files)];
    // Where the text is as it was, it is each copy's own cases that are to be read.
    return shortHash(skill.id, hash, former, hash === former && skill.path);
  } catch {
    // Verifying it meets the same error, and reports it.
    return skill.path;
  }
}

function onceEach<Item extends { path: string }>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [item.path, item])).values()];
}
