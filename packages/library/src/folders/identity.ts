import { inodeOf } from "@metier/store";
import type { Folders } from "./folders.ts";

/**
 * An id of the project's folder itself. It stays through a rename, and no clone, copy or new folder at the same path has
 * it. Undefined on a file system that keeps no creation times.
 */
export function folderIdOf({ projectRoot, home }: Omit<Folders, "cwd">): string | undefined {
  const folder = inodeOf(projectRoot);
  // The home folder's id tells whether two ids were read on one disk: a restored backup has new ones throughout.
  return folder ? `${home ? inodeOf(home.user) : null}/${folder}` : undefined;
}

/** Whether two ids name one folder. Undefined if they cannot tell, as when one is missing or is from another disk. */
export function isSameFolder(a: string | undefined, b: string | undefined): boolean | undefined {
  return a && b && a.split("/")[0] === b.split("/")[0] ? a === b : undefined;
}
