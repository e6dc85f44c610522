import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileSessionStore } from "@metier/core";
import { databaseFile, type Folders, folderIdOf, originOf, projectKey, type Warn } from "@metier/library";
import { addLoad, lazyDatabase, readUsage, sqliteBookmarks, sqliteVerdicts, withLock } from "@metier/store";
import { maskedStore } from "./masked-store.ts";
import { projectSessions } from "./project-sessions.ts";
import type { RuntimeStorage, WithLock } from "./storage.ts";

/** Files and `metier.db` in Metier's home folder, none of which is created before something is written. */
export function homeStorage(folders: Required<Folders>, warn: Warn): RuntimeStorage {
  const { home, projectRoot } = folders;
  const file = databaseFile(home);
  const database = lazyDatabase(file);
  const sessions = join(home.metier, "sessions");
  const lock: WithLock = (name, work, signal) => withLock(join(home.metier, "locks", name), work, signal);
  return {
    sessions: maskedStore(projectSessions(fileSessionStore(sessions, warn), folders)),
    verdicts: {
      open: async () => sqliteVerdicts(await database.open()),
      existing: async () => (database.exists() ? sqliteVerdicts(await database.open()) : undefined),
      withLock: lock,
    },
    bookmarks: {
      get: async (session) => sqliteBookmarks(await database.open()).get(session),
      set: async (session, bookmark) => sqliteBookmarks(await database.open()).set(session, bookmark),
    },
    usage: {
      add: async (load) => addLoad(await database.open(), load),
      read: async () => (database.exists() ? readUsage(await database.open()) : []),
    },
    // One a project, so that no project can plant a package that another would run.
    packageCache: join(
      home.metier,
      "cache",
      "packages",
      projectKey(`${folderIdOf(folders) ?? projectRoot} ${originOf(projectRoot)}`),
    ),
    withLock: lock,
    filesOf: (topic) =>
      topic === "history"
        ? [file]
        : readdirSync(sessions).flatMap((name) => (name.endsWith(".jsonl") ? join(sessions, name) : [])),
    close: database.close,
  };
}
