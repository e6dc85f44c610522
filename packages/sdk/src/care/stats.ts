import type { Library } from "@metier/library";
import { requireSkill } from "@metier/library";
import type { Scope, Skill } from "@metier/skills";
import type { Usage } from "@metier/store";
import type { CareContext } from "./context.ts";
import { type CatalogSummary, catalogStatus, type Reach } from "./reach.ts";
import { type CountedAgent, readUse, totalLoads, type UsageSource } from "./usage.ts";

/** Loads by the model's choice, and by a person's `/id`. */
interface Loads {
  loads: number;
  byModel: number;
  byUser: number;
  lastUsedAt: string | null;
}

/** One skill's use by every agent, and its cost. */
export interface SkillStats extends Loads {
  id: string;
  path: string;
  scope: Scope;
  reach: Reach;
  /** The bytes of its line in the catalog, sent with every request. */
  catalogCost: number;
  byAgent: Record<CountedAgent, number>;
  /** There are sessions to go by, and none loaded it. */
  unused: boolean;
  /** Each state that Metier loaded, the latest used first. `version` is null where history does not hold it. */
  versions: (Loads & { version: number | null; digest: string })[];
}

/** The catalog's cost, and the skills, the most used first. */
export interface LibraryStats {
  catalog: CatalogSummary;
  skills: SkillStats[];
  /** The agents that have sessions to go by. */
  sources: UsageSource[];
}

export async function statsOf(context: CareContext, id?: string): Promise<LibraryStats> {
  const library = await context.library.read();
  const { catalog, costOf, reachOf } = catalogStatus(context, library);
  const use = await readUse(context, library.registry.all());
  const skills: SkillStats[] = [];
  for (const skill of id === undefined ? library.registry.all() : [requireSkill(library.registry, id)]) {
    const { byAgent, byUser, lastUsedAt, versions: usage } = use.of(skill);
    const loads = totalLoads(byAgent);
    skills.push({
      id: skill.id,
      path: skill.path,
      scope: skill.scope,
      reach: reachOf(skill).reach,
      catalogCost: costOf(skill),
      loads,
      byModel: loads - byUser,
      byUser,
      lastUsedAt,
      byAgent,
      unused: use.isUnused(skill),
      versions: usage.length > 0 ? await byVersion(context.library, skill, usage) : [],
    });
  }
  skills.sort((a, b) => b.loads - a.loads || b.catalogCost - a.catalogCost);
  return { catalog, skills, sources: use.sources };
}

async function byVersion(
  { records }: Library,
  skill: Skill,
  usage: Usage[],
): Promise<SkillStats["versions"]> {
  const { versions } = await records.inspect(skill);
  return usage.map(({ digest, byModel, byUser, lastUsedAt }) => ({
    // Promoting or restoring repeats a digest; its loads go to the version that brought it.
    version: versions.find(({ details }) => details.digest === digest)?.version ?? null,
    digest,
    loads: byModel + byUser,
    byModel,
    byUser,
    lastUsedAt,
  }));
}
