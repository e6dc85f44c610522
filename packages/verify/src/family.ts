import { type LibraryView, locationOf } from "@metier/library";
import { contentDigest, readSkillFiles, realPathOf, type Skill, skillDigest } from "@metier/skills";

/** What a skill takes up on disk, links resolved: its folder, or a card's one file. */
export function extentOf(skill: Skill): string {
  return realPathOf(locationOf(skill));
}

/** The skills that this one is a member of, the nearest first. */
export function ancestorsOf(view: LibraryView, { parent }: Skill): Skill[] {
  const above = parent === undefined ? undefined : view.registry.get(parent);
  return above ? [above, ...ancestorsOf(view, above)] : [];
}

/** The top-level skill that this one is, or belongs to. */
export function headOf(view: LibraryView, skill: Skill): Skill {
  return ancestorsOf(view, skill).at(-1) ?? skill;
}

/** A skill and its members, at any depth. */
export function familyOf(view: LibraryView, skill: Skill): Skill[] {
  return [skill, ...view.registry.childrenOf(skill.id).flatMap((member) => familyOf(view, member))];
}

/** A digest of a skill's relatives: all that its top-level skill holds, but for itself and any `evals/`. */
export function familyDigest(view: LibraryView, skill: Skill): string {
  const relatives = familyOf(view, headOf(view, skill)).filter(({ id }) => id !== skill.id);
  return skillDigest(
    relatives.map((each) => ({
      path: each.id,
      bytes: Buffer.from(contentDigest(readSkillFiles(each).files)),
    })),
  );
}
