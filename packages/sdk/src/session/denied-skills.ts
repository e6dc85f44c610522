import type { Skill, SkillRegistry } from "@metier/skills";
import picomatch from "picomatch";
import type { SkillDenial } from "../disclosure/load.ts";
import type { SessionContext } from "./context.ts";
import { deniedPaths, deniedPatterns, permissionsOf } from "./deny-rules.ts";

const MAX_NAMED = 5;

type Denied = ReadonlyMap<Skill, SkillDenial>;

// A registry stays the same object until a skill changes, so a large library is not judged anew for each request.
const known = new WeakMap<SkillRegistry, { key: string; denied: Denied }>();

/** The skills that deny rules keep from the model. The user is warned of those that a rule for paths catches. */
export function deniedSkills(
  registry: SkillRegistry,
  rules: readonly string[],
  context: SessionContext,
): Denied {
  const key = JSON.stringify(rules);
  const last = known.get(registry);
  if (last?.key === key) return last.denied;

  const named = deniedPatterns(rules, "skill").flatMap((pattern) => skillsMatching(pattern, registry));
  const closed = closedSkills(registry, rules, context);
  const denied = new Map<Skill, SkillDenial>();
  for (const skill of named) denied.set(skill, "named");
  for (const skill of closed) denied.set(skill, "closed");
  known.set(registry, { key, denied });
  if (closed.length > 0) {
    const ids = closed.slice(0, MAX_NAMED).map(({ id }) => id);
    const more = closed.length > MAX_NAMED ? ` and ${closed.length - MAX_NAMED} more` : "";
    context.warn(
      `A deny rule closes these skills' files, so they are left out: ${ids.join(", ")}${more}.`,
      "denied-skills",
    );
  }
  return denied;
}

function closedSkills(registry: SkillRegistry, rules: readonly string[], context: SessionContext): Skill[] {
  if (deniedPaths(rules, context.projectRoot, context.home?.user ?? context.env.HOME).read.length === 0)
    return [];
  const { canRead } = permissionsOf(rules, context, { quick: true });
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
