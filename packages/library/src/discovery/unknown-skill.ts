import { MetierError } from "@metier/core";
import type { Skill, SkillRegistry } from "@metier/skills";
import { distance } from "fastest-levenshtein";

const ALL_NAMES_UP_TO = 40;
const NEAREST = 8;

/** The skill with this id, or an error that names the choices. */
export function requireSkill(registry: SkillRegistry, id: string): Skill {
  const skill = registry.resolve(id);
  if (skill) return skill;
  const [, reason] = [...registry.leftOut].find(([each]) => each.id.toLowerCase() === id.toLowerCase()) ?? [];
  throw new MetierError(
    "unknown-skill",
    reason ? `${reason.path}: ${reason.message}` : unknownSkill(id, registry.all()),
  );
}

/** Says that there is no such skill, with every name in a small library and the nearest ones in a large one. */
export function unknownSkill(name: string, skills: readonly Skill[]): string {
  const start = `There is no skill "${name.slice(0, 100)}".`;
  if (skills.length === 0) return start;
  if (skills.length <= ALL_NAMES_UP_TO)
    return `${start} The skills are: ${skills.map(({ id }) => id).join(", ")}.`;
  const near = nearest(name.slice(0, 100).toLowerCase(), skills);
  return near.length > 0
    ? `${start} The nearest names are: ${near.join(", ")}.`
    : `${start} No name is like it: search the skills for what it should do.`;
}

/** The ids that resemble `name`, most alike first. */
function nearest(name: string, skills: readonly Skill[]): string[] {
  return skills
    .map(({ id }) => ({ id, likeness: likeness(name, id.toLowerCase()) }))
    .filter(({ likeness }) => likeness > 0)
    .sort((a, b) => b.likeness - a.likeness || a.id.length - b.id.length)
    .slice(0, NEAREST)
    .map(({ id }) => id);
}

/** Similarity: highest for a typo, then for an id that contains the name, else the share of words in common. */
function likeness(name: string, id: string): number {
  if (isSlip(name, id)) return 3;
  if (name.length > 2 && id.includes(name)) return 2;
  const [wanted, held] = [wordsOf(name), wordsOf(id)];
  const has = (word: string): boolean =>
    held.some((each) => isSlip(word, each) || (word.length > 2 && each.startsWith(word)));
  const share = wanted.filter(has).length / wanted.length;
  return share >= 0.5 ? share : 0;
}

/** Two neighbours swapped, one wrong letter in four or more, or two in ten or more. */
function isSlip(typed: string, meant: string): boolean {
  const edits = distance(typed, meant);
  if (edits !== 2) return edits === 0 || (edits === 1 && typed.length >= 4);
  const at = typed.split("").findIndex((letter, index) => letter !== meant[index]);
  return typed.length >= 10 || typed.slice(0, at) + typed[at + 1] + typed[at] + typed.slice(at + 2) === meant;
}

function wordsOf(id: string): string[] {
  return id.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
