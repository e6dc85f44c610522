import { join } from "node:path";
import { isSkillVersion } from "@metier/skills";
import { lazyDatabase, projectOf, type Receipt, sqliteStorage, withLock } from "@metier/store";
import { databaseFile, type Folders } from "../folders/folders.ts";
import { type History, historyOver } from "./history.ts";
import { journalsOf } from "./journals.ts";
import { checkoutAt, markWrites } from "./project-id.ts";
import type { LibraryStorage } from "./storage.ts";

/** History in `metier.db`, under a lock and a journal that all of the user's processes share. */
export function homeStorage(folders: Required<Folders>): LibraryStorage {
  const { metier } = folders.home;
  const database = lazyDatabase(databaseFile(folders.home));
  const journals = journalsOf(folders);

  /** With `create`, an unknown project is added to history. */
  async function openHistory(options: { create: boolean }): Promise<History> {
    const connection = await database.open();
    const versions = sqliteStorage(connection);
    const checkout = checkoutAt(folders.projectRoot);
    const id = projectOf(connection, checkout, options);
    return historyOver(versions, folders, id ? { id, mark: () => markWrites(checkout, id) } : undefined);
  }

  const storage: LibraryStorage = {
    keepsHistory: true,
    cacheFolder: join(metier, "cache"),
    readHistory: async () => (database.exists() ? openHistory({ create: false }) : undefined),
    async withLock(work, signal) {
      const versions = sqliteStorage(await database.open());
      const isCommitted = async ({ key, change }: Receipt) =>
        (await versions.read(key)).filter(isSkillVersion).some(({ details }) => details.change === change);
      const recoverAndWork = async () => {
        await journals.recover(isCommitted);
        return work(await openHistory({ create: true }));
      };
      return withLock(join(metier, "changes.lock"), recoverAndWork, signal);
    },
    journalFolder: () => journals.folder,
    async recover() {
      if (journals.isWaiting()) await storage.withLock(async () => {});
    },
    close: database.close,
  };
  return storage;
}
