import { randomUUID } from "node:crypto";
import { chmodSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { entryAt } from "../workspace/paths.ts";

/**
 * Records links and missing files. The returned function restores those that have changed, and lists them. Whatever
 * took their place is renamed, not deleted: the user may have put it there.
 */
export function snapshotEntries(paths: string[]): () => string[] {
  const noted = paths.map((path) => ({ path, target: targetOf(path) }));
  return () => {
    const changed = noted.filter(({ path, target }) => (target ? targetOf(path) !== target : entryAt(path)));
    for (const { path, target } of changed) {
      const folder = entryAt(dirname(path));
      // The command may have locked the folder behind it.
      if (folder && ~folder.mode & 0o700) chmodSync(dirname(path), folder.mode | 0o700);
      if (entryAt(path)) renameSync(path, `${path}.rejected-${randomUUID().slice(0, 8)}`);
      if (target) symlinkSync(target, path);
    }
    return changed.map(({ path }) => path);
  };
}

function targetOf(path: string): string | undefined {
  return entryAt(path)?.isSymbolicLink() ? readlinkSync(path) : undefined;
}
