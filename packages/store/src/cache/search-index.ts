import { rmSync } from "node:fs";
import { join } from "node:path";
import type { SearchIndex } from "@metier/skills";
import pLimit from "p-limit";
import { type Database, openDatabase } from "../history/database.ts";
import { codeOf } from "../history/error.ts";
import { SCHEMA, score, update } from "./search-tables.ts";

/** Raise it whenever the same skill file would be indexed differently. */
const FORMAT = 2;

/**
 * An FTS5 index in `folder`, shared by every process and project. A damaged one is built again,
 * and where none can be written the same index is kept in memory, so that results stay the same.
 */
export function sqliteSearchIndex(folder: string): SearchIndex & { close(): Promise<void> } {
  const file = join(folder, `search-${FORMAT}.db`);
  let database: Database | undefined;
  let isInMemory = false;
  const queue = pLimit(1);

  const disconnect = (): void => {
    database?.close();
    database = undefined;
  };
  const scoreOnce: SearchIndex["score"] = async (documents, terms, indexing) => {
    try {
      database ??= await openDatabase(isInMemory ? ":memory:" : file, { disposable: true });
      // The log may grow to 40 MB, so that a first search does not wait for it to be copied and synced.
      database.exec("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 10000");
      database.migrate("search", SCHEMA);
      return score(database, terms, await update(database, documents, indexing));
    } catch (error) {
      if (!indexing?.signal?.aborted) disconnect();
      throw error;
    }
  };
  const scoreWithRecovery: SearchIndex["score"] = async (documents, terms, indexing) => {
    const attempt = () => scoreOnce(documents, terms, indexing);
    if (isInMemory) return attempt();
    try {
      return await attempt().catch((error) => {
        if (indexing?.signal?.aborted || codeOf(error).startsWith("SQLITE_BUSY")) throw error;
        for (const suffix of ["", "-wal", "-shm"]) rmSync(file + suffix, { force: true });
        return attempt();
      });
    } catch {
      indexing?.signal?.throwIfAborted();
      isInMemory = true;
      return attempt();
    }
  };
  return {
    score: (...request) => queue(() => scoreWithRecovery(...request)),
    close: () => queue(disconnect),
  };
}
