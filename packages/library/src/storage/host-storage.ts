import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryStorage, type Storage } from "@metier/versioning";
import pLimit, { type LimitFunction } from "p-limit";
import { type Folders, projectKey } from "../folders/folders.ts";
import { type History, historyOver } from "./history.ts";
import { checkoutAt } from "./project-id.ts";
import type { LibraryStorage } from "./storage.ts";

// Libraries that share a host's storage share its lock.
const queues = new WeakMap<Storage, LimitFunction>();

/** History in a host's own `versions`, under a lock within this process. Without them, a change is made and forgotten. */
export function hostStorage(folders: Folders, versions: Storage | undefined): LibraryStorage {
  const { projectRoot } = folders;
  const queue = (versions && queues.get(versions)) ?? pLimit(1);
  if (versions) queues.set(versions, queue);
  const openHistory = (): History =>
    historyOver(versions ?? memoryStorage(), folders, {
      id: projectKey(checkoutAt(projectRoot).origin ?? projectRoot),
      mark: () => [],
    });
  return {
    keepsHistory: versions !== undefined,
    readHistory: async () => versions && openHistory(),
    withLock: (work, signal) =>
      queue(() => {
        signal?.throwIfAborted();
        return work(openHistory());
      }),
    journalFolder: (change) => join(tmpdir(), `metier-${change}`),
    async recover() {},
    async close() {},
  };
}
