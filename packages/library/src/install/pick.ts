import { basename, posix } from "node:path";
import { MetierError } from "@metier/core";
import { slugOf } from "@metier/skills";
import { normalId } from "../folders/places.ts";
import type { SourceSkill } from "./contents.ts";
import type { InstallOptions, OfferedSkill } from "./types.ts";

const MAX_NAMED = 100;

/** What a person picks from: of skills that share a name, the first. */
export function offersOf(skills: readonly SourceSkill[]): OfferedSkill[] {
  const offers = firstOfEachName(skills).map((skill) => ({
    id: skill.name,
    description: skill.description,
    subpath: skill.subpath,
    members: familyOf(skill)
      .slice(1)
      .map(({ id }) => id),
    others: skills
      .filter((other) => other !== skill && other.name === skill.name)
      .map(({ subpath }) => subpath),
  }));
  return offers.sort((a, b) => a.id.localeCompare(b.id, "en"));
}

/** The skills that these options mean. A member that is picked by itself becomes a skill of its own. */
export function pick(
  skills: readonly SourceSkill[],
  { all, skills: names = [] }: InstallOptions,
): SourceSkill[] {
  const choices = firstOfEachName(skills);
  if (all || (names.length === 0 && choices.length === 1)) return choices;
  if (names.length === 0)
    throw new MetierError("pick-skills", `Pick from its ${choices.length} skills: ${listOf(choices)}.`);
  const picked = new Set(
    names.map((name) => {
      const skill = named(skills, name);
      if (skill) return skill;
      throw new MetierError(
        "unknown-skill",
        `The source has no skill "${name}". It has: ${listOf(choices)}.`,
      );
    }),
  );
  return [...picked];
}

/** A skill and all its members, with the ids that they have in the source. */
export function familyOf(skill: SourceSkill, id = skill.name): { id: string; skill: SourceSkill }[] {
  return [{ id, skill }, ...skill.members.flatMap((member) => familyOf(member, `${id}/${member.name}`))];
}

function named(skills: readonly SourceSkill[], typed: string): SourceSkill | undefined {
  const all = skills.flatMap((skill) => familyOf(skill)).filter(({ skill }) => skill.standsAlone);
  const match =
    all.find(({ id }) => id === normalId(typed)) ??
    all.find(({ skill }) => posix.relative(skill.subpath, typed) === "") ??
    all.find(({ skill }) => [skill.name, slugOf(basename(skill.subpath))].includes(slugOf(typed) || "?"));
  return match?.skill;
}

function firstOfEachName(skills: readonly SourceSkill[]): SourceSkill[] {
  const seen = new Set<string>();
  return skills.filter(({ name }) => seen.size < seen.add(name).size);
}

function listOf(skills: readonly SourceSkill[]): string {
  const names = skills.map(({ name }) => name).sort();
  const more = names.length > MAX_NAMED ? `, and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}
