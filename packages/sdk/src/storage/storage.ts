import type { SessionStore } from "@metier/core";
import type { Bookmark, Usage } from "@metier/store";
import type { VerdictStorage } from "@metier/verify";

/** Runs `work` while no other process of this user holds the lock of this name. Take it before any change to a skill. */
export type WithLock = VerdictStorage["withLock"];

/** Where the curator stopped in each session. */
export interface Bookmarks {
  get(session: string): Promise<Bookmark | undefined>;
  set(session: string, bookmark: Bookmark): Promise<unknown>;
}

/** How often each skill was loaded. */
export interface UsageStore {
  add(load: { path: string; by: "model" | "user"; digest: string; at: string }): Promise<void>;
  /** The latest used first. It creates no database. */
  read(): Promise<Usage[]>;
}

/** What a runtime keeps beside its library: in Metier's home folder, or with its host. */
export interface RuntimeStorage {
  readonly sessions: SessionStore;
  readonly verdicts: VerdictStorage;
  readonly bookmarks: Bookmarks;
  /** Absent where loads are not counted. */
  readonly usage?: UsageStore;
  /** Where the sandbox keeps downloaded packages, if anywhere. */
  readonly packageCache?: string;
  readonly withLock: WithLock;
  /** The files that change when history, or a session, does. */
  filesOf(topic: "history" | "sessions"): string[];
  close(): Promise<void>;
}
