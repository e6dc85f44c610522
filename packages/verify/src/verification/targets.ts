import { type Library, type LibraryView, requireSkill } from "@metier/library";
import type { Skill } from "@metier/skills";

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

/** The skills that are left out for another reason than a namesake. */
export function heldBack({ registry }: LibraryView): Skill[] {
  return [...registry.leftOut].filter(([, { code }]) => code !== "shadowed").map(([skill]) => skill);
}
