import { basename, posix } from "node:path";
import { describeError, MetierError } from "@metier/core";
import { maskSecrets, slugOf } from "@metier/skills";
import { normalId } from "../folders/places.ts";
import { printable } from "../printable.ts";
import type { Contents, SourceSkill } from "./contents.ts";
import type { Plugin } from "./formats/marketplace.ts";
import type { FetchOptions, InstallOptions, OfferedSkill, SkippedSkill } from "./types.ts";

const MAX_NAMED = 100;

/** A source's own skills, and the plugins that it lists. */
export interface Choices extends Contents {
  plugins: Plugin[];
  skillsOf(plugin: Plugin, options: FetchOptions): Promise<SourceSkill[]>;
}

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

/**
 * The skills that these options mean. A member that is picked by itself becomes a skill of its own.
 * Among several names, a plugin that cannot be had is `skipped`, and does not hold up the others.
 */
export async function pick(
  choices: Choices,
  options: InstallOptions,
): Promise<{ picked: SourceSkill[]; skipped: SkippedSkill[] }> {
  const { all, skills: names = [] } = options;
  const distinct = firstOfEachName(choices.skills);
  if (distinct.length > 0 && (all || (names.length === 0 && distinct.length === 1)))
    return { picked: distinct, skipped: [] };
  if (names.length === 0) throw new MetierError("pick-skills", `Pick from its ${inventoryOf(choices)}.`);
  const picked: SourceSkill[] = [];
  const skipped: SkippedSkill[] = [];
  for (const name of names) {
    try {
      picked.push(...(await pickOne(choices, name, options)));
    } catch (error) {
      const failure = describeError(error);
      if (names.length === 1 || failure.code === "unknown-skill" || options.signal?.aborted) throw error;
      skipped.push({ id: name, ...failure });
    }
  }
  return { picked: [...new Set(picked)], skipped };
}

/** A name means a skill, else all of a plugin's. `kit:plan` means one of a plugin's, and `kit:*` all. */
async function pickOne(choices: Choices, name: string, options: FetchOptions): Promise<SourceSkill[]> {
  const [prefix = "", rest] = name.split(":");
  const plugin = choices.plugins.find((each) => slugOf(each.name) === slugOf(prefix));
  const skill = rest === undefined || !plugin ? named(choices.skills, name) : undefined;
  if (skill) return [skill];
  if (!plugin) throw unknown(name, choices);
  const skills = await choices.skillsOf(plugin, options);
  if (!rest || rest === "*") return firstOfEachName(skills);
  const one = named(skills, rest);
  if (one) return [one];
  throw new MetierError(
    "unknown-skill",
    `The plugin ${prefix} has no skill "${rest}". It has: ${listOf(skills)}.`,
  );
}

function unknown(name: string, choices: Choices): MetierError {
  const cause = choices.diagnostics.find(
    ({ path }) => path === name || slugOf(basename(path)) === slugOf(name),
  );
  if (cause)
    return new MetierError("unknown-skill", maskSecrets(`${printable(cause.path)}: ${cause.message}`));
  const has = choices.plugins.length > 0 ? ` ${inventoryOf(choices)}` : `: ${listOf(choices.skills)}`;
  return new MetierError("unknown-skill", `The source has no skill "${name}". It has${has}.`);
}

function inventoryOf({ skills, plugins }: Choices): string {
  const kinds = {
    skills: firstOfEachName(skills),
    plugins: plugins.map(({ name }) => ({ name: slugOf(name) })),
  };
  return Object.entries(kinds)
    .flatMap(([kind, items]) => (items.length > 0 ? `${items.length} ${kind}: ${listOf(items)}` : []))
    .join("; and ");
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

function listOf(skills: readonly { name: string }[]): string {
  const names = [...new Set(skills.map(({ name }) => name))].sort();
  const more = names.length > MAX_NAMED ? `, and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}
