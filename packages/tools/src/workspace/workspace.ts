/** Where tools may read and write. Paths are absolute. Where two contain a file, the deeper one decides. */
export interface Workspace {
  /** Readable and writable. */
  root: string;
  /** Where relative paths and commands start. */
  cwd: string;
  /** Readable, never writable: the skills' roots and linked skills' targets. Asked at every call. */
  skillFolders(): string[];
  /** Never readable by any tool. A skills folder or the root inside one of these stays in view. */
  hidden?: string[];
  /** The user's home folder: what `~` means, and where the credential stores to hide are. */
  home?: string;
  /**
   * Absolute globs, asked at every call, that beat all of the above. What matches `read` is closed to every tool and
   * to sandboxed commands, and what matches `write` is read-only. A folder covers what is in it.
   */
  denied?(): { read: readonly string[]; write: readonly string[] };
}

/** A sandbox's temporary folder: where it is, and where commands see it. */
export interface TempFolder {
  real: string;
  seenAs: string;
}

/** Folders that hold agents' skills and settings. */
export const AGENT_FOLDERS = [".agents", ".claude", ".metier"];
