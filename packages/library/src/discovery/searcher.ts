import { untilAborted } from "@metier/core";
import { memorySearchIndex, type SearchIndex, searchSkills } from "@metier/skills";
import { sqliteSearchIndex } from "@metier/store";
import pLimit from "p-limit";

/** So few skills are indexed in memory in about the time that SQLite takes to load. */
const MOST_IN_MEMORY = 50;

/** `searchSkills` over an index that it keeps between searches. */
export interface Searcher {
  search: typeof searchSkills;
  close(): unknown;
}

/** Searches in memory or, given a `cacheFolder`, a large library in SQLite, which is opened when it is first needed. */
export function createSearcher(cacheFolder?: string): Searcher {
  const inMemory = memorySearchIndex();
  let onDisk: ReturnType<typeof sqliteSearchIndex> | undefined;
  const indexFor = (size: number): SearchIndex => {
    if (!cacheFolder || size <= MOST_IN_MEMORY) return inMemory;
    onDisk ??= sqliteSearchIndex(cacheFolder);
    return onDisk;
  };
  // A search holds an entry for every skill until the index answers, so those that wait for it must not begin.
  const queue = pLimit(1);
  return {
    search(skills, query, options) {
      const results = queue(() =>
        searchSkills(skills, query, { ...options, index: indexFor(skills.length) }),
      );
      return options?.signal ? untilAborted(results, options.signal) : results;
    },
    close: () => onDisk?.close(),
  };
}
