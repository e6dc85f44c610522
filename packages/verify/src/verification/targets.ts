import { existsSync } from "node:fs";
import { type Library, type LibraryView, requireSkill } from "@metier/library";
import { realPathOf, type Skill } from "@metier/skills";
import type { BaseRef } from "../baseline/base-ref.ts";
import { evalPlaceOf } from "../cases/files.ts";
import type { VerifyFailure } from "../types.ts";

/** The skill with this id. One that is held back counts: the gate's block on it is a verdict. */
export function targetOf(view: LibraryView, id: string): Skill {
  const held = heldBack(view).find((skill) => skill.id.toLowerCase() === id.toLowerCase());
  return view.registry.get(id) ?? held ?? requireSkill(view.registry, id);
}

/** Every trial, held back or not. */
export async function trialsOf({ records }: Library, view: LibraryView): Promise<Skill[]> {
  const held = heldBack(view);
  const heldTrials = await records.trialsAmong(held);
  return [...view.registry.all().filter(view.isTrial), ...held.filter(({ path }) => heldTrials.has(path))];
}

/** The skills that may have changed since the ref, the changed files that no longer load as one, and the skills that are gone. */
export function changedSince(
  base: BaseRef,
  view: LibraryView,
): { skills: Skill[]; broken: VerifyFailure[]; removed: Skill[] } {
  const { registry } = view;
  const known = new Set(registry.onDisk().map(({ path }) => path));
  // A command is a user's shorthand, and is held to cases only once it has some.
  const isChecked = (skill: Skill): boolean => !skill.command || existsSync(evalPlaceOf(skill).cases);
  const present = [...registry.all(), ...heldBack(view)];
  const broken = registry.diagnostics
    .filter(
      ({ severity, path }) => severity === "error" && !known.has(path) && base.touches(realPathOf(path)),
    )
    .map(({ path, code, message }) => ({ id: path, path, error: { code, message } }));
  return {
    skills: present.filter(isChecked).filter(base.mayDiffer),
    broken,
    removed: base
      .missingFrom(present)
      .filter(isChecked)
      .filter(({ path }) => !broken.some((file) => file.path === path)),
  };
}

function heldBack({ registry }: LibraryView): Skill[] {
  return [...registry.leftOut].filter(([, { code }]) => code !== "shadowed").map(([skill]) => skill);
}
