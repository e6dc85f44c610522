import { existsSync, renameSync } from "node:fs";
import { join, relative } from "node:path";
import { isWithin } from "@metier/skills";
import { type Receipt, readReceipt, recoverJournal } from "@metier/store";
import { type Folders, projectKey } from "../folders/folders.ts";
import { folderIdOf, isSameFolder } from "../folders/identity.ts";

/** The journal of the change under way, and those that wait for a project that has moved. */
export interface Journals {
  folder: string;
  /** Whether there may be something for `recover` to do. */
  isWaiting(): boolean;
  /** Call it under the change lock. */
  recover(isCommitted: (receipt: Receipt) => Promise<boolean>): Promise<void>;
}

export function journalsOf(folders: Required<Folders>): Journals {
  const { home, projectRoot } = folders;
  const current = join(home.metier, "journal");
  const parkedFor = (folderId: string) => `${current}-${projectKey(folderId)}`;
  const waiting = () => [current, parkedFor(folderIdOf(folders) ?? "")].filter(existsSync);
  return {
    folder: current,
    isWaiting: () => waiting().length > 0,
    async recover(isCommitted) {
      for (const journal of waiting()) {
        const project = readReceipt(journal)?.project;
        const isAt = (root: string) => isSameFolder(project?.folder, folderIdOf({ home, projectRoot: root }));
        if (project && isAt(projectRoot)) {
          const relocate = (path: string) =>
            isWithin(path, project.path) ? join(projectRoot, relative(project.path, path)) : path;
          await recoverJournal(journal, isCommitted, relocate);
        } else if (project && (isAt(project.path) === false || !existsSync(project.path)))
          // Nothing says where the project went, so its change is undone when it is next opened.
          renameSync(journal, parkedFor(project.folder));
        else await recoverJournal(journal, isCommitted);
      }
    },
  };
}
