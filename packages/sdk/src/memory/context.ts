import type { Model } from "@metier/core";
import type { Environment, Folders, Library } from "@metier/library";
import type { Settings } from "../config/settings.ts";
import type { SettingsStore } from "../config/store.ts";
import type { RuntimeStorage } from "../storage/storage.ts";

/** What it takes to read a project's ledger. */
export interface LedgerContext {
  readonly projectRoot: string;
  readonly settings: { memory: { threshold: number } };
}

/** What it takes to learn from sessions, and to keep the learned skills in line with the ledger. */
export interface MemoryContext extends Folders {
  readonly env: Environment;
  readonly settings: Settings;
  readonly trusted: boolean;
  readonly config: SettingsStore;
  readonly library: Library;
  readonly storage: Pick<RuntimeStorage, "sessions" | "bookmarks" | "withLock">;
  model(name?: string): Model;
}
