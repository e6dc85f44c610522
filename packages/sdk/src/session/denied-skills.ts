import type { LibraryView, Warn } from "@metier/library";
import type { Skill, SkillRegistry } from "@metier/skills";
import picomatch from "picomatch";
import type { SkillDenial } from "../disclosure/load.ts";
import { deniedPaths, deniedPatterns, type Place, permissionsOf } from "./deny-rules.ts";

const MAX_NAMED = 5;

type Denied = ReadonlyMap<Skill, SkillDenial>;

// A registry stays the same object until a skill changes, so a large library is not judged anew for each request.
const known = new WeakMap<SkillRegistry, { key: string; denied: Denied }>();

/** The skills that deny rules keep from the model. */
export function deniedSkills(registry: SkillRegistry, rules: readonly string[], place: Place): Denied {
  const key = JSON.stringify(rules);
  const last = known.get(registry);
  if (last?.key === key) return last.denied;

  const named = deniedPatterns(rules, "skill").flatMap((pattern) => skillsMatching(pattern, registry));
  const denied = new Map<Skill, SkillDenial>();
  for (const skill of named) denied.set(skill, "named");
  for (const skill of closedSkills(registry, rules, place)) denied.set(skill, "closed");
  known.set(registry, { key, denied });
  return denied;
}

/** The library as the model is offered it. With nothing denied it is the same view, and keeps its catalog. */
export function withoutDenied(library: LibraryView, denied: Denied): LibraryView {
  return denied.size > 0 ? library.withhold((skill) => denied.has(skill)) : library;
}

/** Names the skills that a rule for paths catches, since the user may not have meant them. */
export function warnOfClosed(denied: Denied, warn: Warn): void {
  const ids = [...denied].flatMap(([{ id }, denial]) => (denial === "closed" ? id : []));
  if (ids.length === 0) return;
  const more = ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : "";
  warn(
    `A deny rule closes these skills' files, so they are left out: ${ids.slice(0, MAX_NAMED).join(", ")}${more}.`,
    "denied-skills",
  );
}

function closedSkills(registry: SkillRegistry, rules: readonly string[], place: Place): Skill[] {
  if (deniedPaths(rules, place.projectRoot, place.home?.user ?? place.env.HOME).read.length === 0) return [];
  const { canRead } = permissionsOf(rules, place, { quick: true });
  return registry.all().filter(({ path }) => !canRead(path));
}

// To Claude Code `deploy *` and `deploy:*` are the skill with any arguments, and `kit:*` is also a plugin's skills.
function skillsMatching(pattern: string, registry: SkillRegistry): Skill[] {
  const glob = pattern.trim().replace(/^\/(?=.)/, "");
  const name = glob.replace(/(?<=.)[ :]\*$/, "");
  const exact = registry.resolve(name);
  const matches = picomatch([glob, name], { bash: true, nocase: true, nonegate: true });
  return registry.all().filter((skill) => {
    const { id, name: given = id, plugin } = skill;
    return skill === exact || matches(id) || matches(given) || (plugin && matches(`${plugin.name}:${id}`));
  });
}
