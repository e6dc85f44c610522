import type { Workspace } from "../workspace/workspace.ts";
import { ChangeLog } from "./change-log.ts";

/** What an undo came to. Both lists are empty if there was nothing to undo. */
export interface Undone {
  restored: string[];
  /** Files that were left as they are. Each reason reads on from the path, as in "was changed since". */
  skipped: { path: string; reason: string }[];
}

/** What the file tools replaced in one session. What commands change is not in it. */
export interface FileChanges {
  /** The changes from here on are undone together. */
  beginTurn(): void;
  /** The file tools call this before each write. A new file has no `before`. */
  record(realPath: string, before: string | undefined, after: string): void;
  /** Restores the files of the last turn that changed any, but for those changed since. Repeat it to go further back. */
  undo(): Promise<Undone>;
  /** A unified diff of each file that the tools changed, from before their first change to now. */
  diff(): Promise<string>;
}

/** A record to give to `fileTools`. With a `folder` it outlasts the process; nothing is made there until a write. */
export function fileChanges(workspace: Workspace, folder?: string): FileChanges {
  const log = new ChangeLog(folder);
  return {
    beginTurn: () => log.beginTurn(),
    record: (realPath, before, after) => log.record(realPath, before, after),
    undo: async () => (await import("./undo.ts")).undoLastTurn(log, workspace),
    diff: async () => (await import("./undo.ts")).diffOfChanges(log, workspace),
  };
}
