import { memorySessionStore, type SessionStore } from "@metier/core";
import { type Bookmark, memoryVerdicts } from "@metier/store";
import type { VerdictStorage } from "@metier/verify";
import { maskedStore } from "./masked-store.ts";
import type { RuntimeStorage, WithLock } from "./storage.ts";

/** A host's own store of sessions, if it has one, and memory for the rest. No other process shares it. */
export function hostStorage(sessions: SessionStore = memorySessionStore()): RuntimeStorage {
  const verdicts: Awaited<ReturnType<VerdictStorage["open"]>> = memoryVerdicts();
  const bookmarks = new Map<string, Bookmark>();
  const withLock: WithLock = (_, work) => work();
  return {
    sessions: maskedStore(sessions),
    verdicts: { open: async () => verdicts, existing: async () => verdicts, withLock },
    bookmarks: {
      get: async (session) => bookmarks.get(session),
      set: async (session, bookmark) => bookmarks.set(session, bookmark),
    },
    withLock,
    filesOf: () => [],
    async close() {},
  };
}
