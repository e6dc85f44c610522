import { SCOPES } from "../discovery/roots.ts";
import type { Skill } from "../skill.ts";
import { catalogLine, type LineOptions, LONGEST_DESCRIPTION } from "./line.ts";

const SHORTEST_DESCRIPTION = 160;

/** What a catalog may hold. */
export interface CatalogOptions extends LineOptions {
  /** The most characters. They are counted in UTF-8 bytes, which follow tokens in any script. */
  budget: number;
  /** The most skills. */
  topK?: number;
  /** Ids to list first, in this order. */
  pinned?: readonly string[];
  /** The ids that have been used, the latest first. Asked for only if some must be left out: within a scope, these stay. */
  used?(): readonly string[];
}

/** The list of skills that a model reads on every request. */
export interface Catalog {
  /** One line a skill, then one that counts those left out. Empty when there are no skills. */
  text: string;
  listed: string[];
  omitted: number;
  /** Whether the budget cut any description short. */
  shortened: boolean;
}

/**
 * Lists skills within a budget: descriptions are shortened first, then the last skills are left out.
 * A member is left to its parent, unless pinned. The same skills give the same bytes, in whatever order.
 */
export function buildCatalog(skills: readonly Skill[], options: CatalogOptions): Catalog {
  const ranked = rank(skills, options.pinned ?? []);
  const lineAt = (length: number) => (skill: Skill) => catalogLine(skill, options, length);
  const render = (listed: Skill[], length: number) =>
    [...listed.map(lineAt(length)), ...omissionNote(ranked.length - listed.length)].join("\n");
  const fits = (listed: Skill[], length: number) =>
    Buffer.byteLength(render(listed, length)) <= options.budget;

  const firstOf = (order: Skill[]): Skill[] => {
    const first = takeWithin(order.slice(0, options.topK), options.budget, lineAt(SHORTEST_DESCRIPTION));
    while (first.length > 0 && !fits(first, SHORTEST_DESCRIPTION)) first.pop();
    return first;
  };

  let listed = firstOf(ranked);
  const used = listed.length < ranked.length ? (options.used?.() ?? []) : [];
  if (used.length > 0) {
    // Use decides which are listed and not their order, so that the text changes only when they do.
    const kept = new Set(firstOf(rank(skills, options.pinned ?? [], used)));
    listed = ranked.filter((skill) => kept.has(skill));
  }
  const length = largest(SHORTEST_DESCRIPTION, LONGEST_DESCRIPTION, (length) => fits(listed, length));
  const text = render(listed, length);
  return {
    text: fits(listed, length) ? text : "",
    listed: listed.map((skill) => skill.id),
    omitted: ranked.length - listed.length,
    shortened: text !== render(listed, LONGEST_DESCRIPTION),
  };
}

function rank(skills: readonly Skill[], pinned: readonly string[], used: readonly string[] = []): Skill[] {
  const recency = new Map(used.map((id, index) => [id, index]));
  const pins = pinned.map((id) => id.toLowerCase());
  const pinOf = (skill: Skill) => (pins.length > 0 ? pins.indexOf(skill.id.toLowerCase()) : -1);
  const invocable = skills.filter((skill) => skill.modelInvocable);
  const ids = new Set(invocable.map((skill) => skill.id));
  return invocable
    .map((skill) => ({ skill, pin: pinOf(skill) }))
    .filter(({ skill, pin }) => pin >= 0 || skill.parent === undefined || !ids.has(skill.parent))
    .map(({ skill, pin }) => ({
      skill,
      place: pin >= 0 ? pin : pins.length + SCOPES.indexOf(skill.scope),
      use: recency.get(skill.id) ?? used.length,
    }))
    .sort((a, b) => a.place - b.place || a.use - b.use || (a.skill.id < b.skill.id ? -1 : 1))
    .map(({ skill }) => skill);
}

function takeWithin(skills: Skill[], budget: number, lineOf: (skill: Skill) => string): Skill[] {
  let size = -1;
  const end = skills.findIndex((skill) => {
    size += Buffer.byteLength(lineOf(skill)) + 1;
    return size > budget;
  });
  return end < 0 ? skills : skills.slice(0, end);
}

function omissionNote(omitted: number): string[] {
  return omitted === 0 ? [] : [`(${omitted} more ${omitted === 1 ? "skill is" : "skills are"} not listed.)`];
}

/** The largest number from `low` to `high` for which `holds` is true, or else `low`. */
function largest(low: number, high: number, holds: (value: number) => boolean): number {
  if (low >= high || holds(high)) return high;
  const middle = Math.ceil((low + high) / 2);
  return holds(middle) ? largest(middle, high - 1, holds) : largest(low, middle - 1, holds);
}
