import { basename } from "node:path";
import type { Skill, SkillRegistry, VersionSummary } from "@metier/skills";
import { locationOf, normalId } from "../folders/places.ts";

/** Today's id for each of `ids` that no skill has any more, but that one had in history, or has as its folder's name. */
export function renamedIds(
  ids: readonly string[],
  registry: SkillRegistry,
  histories: ReadonlyMap<string, readonly VersionSummary[]> | undefined,
): Map<string, string> {
  const wasCalled = (skill: Skill, id: string) =>
    histories?.get(locationOf(skill))?.some(({ details }) => details.id === id) ||
    (!skill.parent && basename(locationOf(skill), ".md") === id);
  return new Map(
    ids.flatMap((id) => {
      const former = !registry.get(id) && normalId(id);
      const skill = former && registry.all().find((each) => wasCalled(each, former));
      return skill ? [[id, skill.id]] : [];
    }),
  );
}
