import type { Library } from "@metier/library";
import { requireSkill } from "@metier/library";
import type { Scope, Skill } from "@metier/skills";
import type { Usage } from "@metier/store";
import type { CareContext } from "./context.ts";
import { type CatalogSummary, catalogStatus, type Reach } from "./reach.ts";
import { usageReader } from "./usage.ts";

/** Loads by the model's choice, and by a person's `/id`. */
interface Loads {
  loads: number;
  byModel: number;
  byUser: number;
  lastUsedAt: string | null;
}

/** One skill's use and cost. */
export interface SkillStats extends Loads {
  id: string;
  path: string;
  scope: Scope;
  reach: Reach;
  /** The bytes of its line in the catalog, sent with every request. */
  catalogCost: number;
  /** Each state that was loaded, the latest used first. `version` is null where history does not hold it. */
  versions: (Loads & { version: number | null; digest: string })[];
}

/** The catalog's cost, and the skills, the most used first. */
export interface LibraryStats {
  catalog: CatalogSummary;
  skills: SkillStats[];
}

export async function statsOf(context: CareContext, id?: string): Promise<LibraryStats> {
  const library = await context.library.read();
  const { catalog, costOf, reachOf } = catalogStatus(context, library);
  const usageOf = await usageReader(context.storage.usage);
  const skills: SkillStats[] = [];
  for (const skill of id === undefined ? library.registry.all() : [requireSkill(library.registry, id)]) {
    const usage = usageOf(skill);
    skills.push({
      id: skill.id,
      path: skill.path,
      scope: skill.scope,
      reach: reachOf(skill).reach,
      catalogCost: costOf(skill),
      ...total(usage),
      versions: usage.length > 0 ? await byVersion(context.library, skill, usage) : [],
    });
  }
  return { catalog, skills: skills.sort((a, b) => b.loads - a.loads || b.catalogCost - a.catalogCost) };
}

async function byVersion(
  { records }: Library,
  skill: Skill,
  usage: Usage[],
): Promise<SkillStats["versions"]> {
  const { versions } = await records.inspect(skill);
  return usage.map((each) => ({
    // Promoting or restoring repeats a digest; its loads go to the version that brought it.
    version: versions.find(({ details }) => details.digest === each.digest)?.version ?? null,
    digest: each.digest,
    ...total([each]),
  }));
}

function total(usage: Usage[]): Loads {
  const byModel = usage.reduce((sum, each) => sum + each.byModel, 0);
  const byUser = usage.reduce((sum, each) => sum + each.byUser, 0);
  return { loads: byModel + byUser, byModel, byUser, lastUsedAt: usage[0]?.lastUsedAt ?? null };
}
