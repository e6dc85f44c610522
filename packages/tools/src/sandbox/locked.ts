import { closeSync, ftruncateSync, futimesSync, mkdirSync, openSync, type Stats } from "node:fs";
import { join } from "node:path";
import { entryAt } from "../workspace/paths.ts";

/** The settings that make git take a stand-in for the file that it tracks. */
export const SIZE_AND_TIME_ONLY = { "core.checkStat": "minimal", "core.trustctime": "false" };

/**
 * A stand-in for a denied path that nobody may open, which in the sandbox goes for root too.
 * A file has the original's size and time, or git would try to read it, and `git diff` and `git add` would fail.
 */
export function lockedLike(path: string, scratch: string): string {
  const original = entryAt(path);
  if (original && !original.isDirectory()) return lockedFile(original, scratch);
  const locked = join(scratch, "locked-folder");
  if (!entryAt(locked)) mkdirSync(locked, 0);
  return locked;
}

function lockedFile({ size, mtimeMs, mode }: Stats, scratch: string): string {
  const [seconds, executable] = [Math.floor(mtimeMs / 1000), mode & 0o100];
  const locked = join(scratch, `locked-${size}-${seconds}-${executable}`);
  if (entryAt(locked)) return locked;
  const file = openSync(locked, "wx", executable);
  try {
    ftruncateSync(file, size);
    futimesSync(file, seconds, seconds);
  } finally {
    closeSync(file);
  }
  return locked;
}
