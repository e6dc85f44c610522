import { realPathOf, type Skill } from "@metier/skills";
import type { Usage } from "@metier/store";
import type { UsageStore } from "../storage/storage.ts";

/** Returns a look-up of a skill's counts, the latest used first. */
export async function usageReader(store: UsageStore | undefined): Promise<(skill: Skill) => Usage[]> {
  const byPath = new Map<string, Usage[]>();
  for (const usage of (await store?.read()) ?? [])
    byPath.set(usage.path, [...(byPath.get(usage.path) ?? []), usage]);
  return (skill) => (byPath.size > 0 && byPath.get(realPathOf(skill.path))) || [];
}
