import { existsSync } from "node:fs";
import { MetierError } from "@metier/core";
import type { LibraryView } from "@metier/library";
import { requireSkill } from "@metier/library";
import type { Skill } from "@metier/skills";
import { distance } from "fastest-levenshtein";

const SLASH = /^\/(?<explicit>skill(?:\s+|$))?(?<name>\S*)\s*(?<task>.*)$/s;
// "/health is slow" speaks of a route, where "/fix-issue 12" calls a skill.
const SENTENCE =
  /^(?:(?:is|was|are|has|does|did|should|can|will)(?:n['’]?t)?|returns|gives|fails|shows|throws|seems|keeps|needs)\s/i;

/** The skill that `/skill <id> [task]` or `/<id> [task]` names. A message that starts with a path, or speaks of a route, names none. */
export function parseSlash(
  message: string,
  library: LibraryView,
): { skill: Skill; task: string } | undefined {
  const { explicit, name = "", task = "" } = SLASH.exec(message.trim())?.groups ?? {};
  if (explicit && !name) throw new MetierError("unknown-skill", "Name a skill, as in: /skill <id> [task]");
  if (!explicit && !meansSkill(name, task, library)) return undefined;
  const skill = library.registry.resolve(name) ?? requireSkill(library.registry, name);
  if (!library.isEnabled(skill))
    throw new MetierError(
      "disabled-skill",
      `${skill.id} is disabled. Turn it on with: metier skill enable ${skill.id}`,
    );
  if (!skill.userInvocable)
    throw new MetierError(
      "not-invocable",
      `${skill.id} has user-invocable: false, so only the model can load it.`,
    );
  return { skill, task };
}

function meansSkill(name: string, task: string, { registry }: LibraryView): boolean {
  if (!name) return false;
  if (registry.resolve(name)) return true;
  if (existsSync(`/${name}`)) return false;
  const isTypo = registry
    .all()
    .some(({ id }) => distance(id, name.slice(0, 100)) <= Math.min(2, name.length / 3));
  return isTypo || (!name.includes("/") && !SENTENCE.test(task));
}
