import { slugOf } from "../format/slug.ts";
import type { Diagnostic, Skill, SkillRoot } from "../skill.ts";
import { problems } from "./problems.ts";
import type { Survey } from "./survey.ts";
import type { Candidate } from "./walk.ts";

/** Skills in order of precedence, before any has shadowed another. A member comes after its parent. */
export interface Discovery {
  skills: Skill[];
  diagnostics: Diagnostic[];
}

const REPOSITORY_PAPERS =
  /^(?:[Rr]eadme|README|LICEN[CS]E|CHANGELOG|CONTRIBUTING|CODE_OF_CONDUCT|SECURITY|AGENTS|CLAUDE)\b/;
// A file's name has this limit already. A written name without one could fill the catalog.
const LONGEST_NAME = 255;
const PLAIN_NAME = /^[\p{L}\p{M}\p{N}._-]+$/u;

/** Decides which files are skills, and gives each its id and its parent. */
export function identify(survey: Survey, { scope, plugin, commands }: Omit<SkillRoot, "path">): Discovery {
  const diagnostics = [...survey.diagnostics];
  // Of two folders that claim one id, the one of that name is the skill, and the other a copy such as `old-pdf`.
  const [named, others]: [Skill[], Skill[]] = [[], []];
  const parents = new Map<string | undefined, Skill | undefined>();
  for (const file of survey.files) {
    const { path, shape, placeName, owner, metadata } = file;
    if (shape === "card" && !owner && !file.declared) {
      // Among commands, `readme.md` and `README-sync.md` are prompts that write one.
      if (REPOSITORY_PAPERS.test(placeName) && (!commands || /^[A-Z_]+$/.test(placeName))) continue;
      if (!commands) {
        diagnostics.push(...(metadata ? [problems.notACard(path)] : file.diagnostics));
        continue;
      }
    }
    diagnostics.push(...file.diagnostics.filter(({ code }) => !commands || code !== "no-description"));
    const parent = parents.get(owner);
    if (!metadata) {
      // The members of a skill that cannot load stay within reach, one level up.
      parents.set(path, parent);
      continue;
    }
    const name = ownName(file, commands ? undefined : metadata.name);
    const skill: Skill = { id: parent ? `${parent.id}/${name}` : name, path, scope, shape, ...metadata };
    if (parent) skill.parent = parent.id;
    if (plugin) skill.plugin = plugin;
    if (commands) skill.command = true;
    if (file.userOnly || commands) skill.modelInvocable = false;
    parents.set(path, skill);
    (skill.id === placeName ? named : others).push(skill);
  }
  return { skills: [...named, ...others], diagnostics };
}

function ownName({ shape, placeName, owner }: Candidate, name: string | undefined): string {
  const goesByPlace = shape === "domain" || (shape === "card" && owner !== undefined);
  const written = name && !goesByPlace ? slugOf(name.slice(0, LONGEST_NAME)) : "";
  return written || (PLAIN_NAME.test(placeName) ? placeName.normalize() : slugOf(placeName)) || "skill";
}
