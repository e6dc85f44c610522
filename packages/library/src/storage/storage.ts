import type { Environment, Folders } from "../folders/folders.ts";
import type { History } from "./history.ts";

/** Where a library keeps its history, journal and caches: in Metier's home folder, or with its host. */
export interface LibraryStorage {
  /** False for a host that brought no storage for versions. */
  readonly keepsHistory: boolean;
  /** For caches that outlive the process, if there is such a folder. */
  readonly cacheFolder?: string;
  /** History, if anything may have been recorded. It creates nothing, and may show another change half made. */
  readHistory(): Promise<History | undefined>;
  /** Runs `work` while no other change is under way or left half made. Not re-entrant. */
  withLock<T>(work: (history: History) => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** Where the change with this id keeps its journal. */
  journalFolder(change: string): string;
  /** Undoes a change that a killed process left half made. With none waiting, it costs one look at a folder. */
  recover(): Promise<void>;
  close(): Promise<void>;
}

/** The dependencies of reading and changing a skill's files and history, given its path. It cannot find skills. */
export interface StorageContext extends Folders {
  readonly storage: LibraryStorage;
  /** For git. */
  readonly env: Environment;
}
