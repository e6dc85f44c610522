import { basename } from "node:path";
import { realPathOf, type SkillRegistry } from "@metier/skills";
import { locationOf } from "../folders/places.ts";

/** By then a provider has dropped its cache of the prompt. */
const IDLE_MS = 10 * 60_000;

/** The real paths of the Markdown files of the skills that have been loaded, the latest first. */
export type ReadUsed = () => Promise<readonly string[]>;

/** Gives the same answer until it has not been asked for a while, so that a load does not change the catalog in mid-conversation. */
export function steadyWhileBusy(read: ReadUsed): ReadUsed {
  let used: ReturnType<ReadUsed> | undefined;
  let askedAt = 0;
  return () => {
    // Without the counts, the catalog is only in another order.
    if (!used || Date.now() - askedAt > IDLE_MS) used = read().catch(() => []);
    askedAt = Date.now();
    return used;
  };
}

/** The ids of the top-level skills that these files are, or are members of, in the same order. */
export function usedIds(registry: SkillRegistry, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  // Resolving the links of every skill would slow a large library's start.
  const names = new Set(paths.flatMap((path) => path.split("/").slice(-2)));
  const likely = registry.all().filter((skill) => names.has(basename(locationOf(skill))));
  const ids = new Map(likely.map(({ path, id }) => [realPathOf(path), id.replace(/\/.*/, "")]));
  return [...new Set(paths.flatMap((path) => ids.get(path) ?? []))];
}
