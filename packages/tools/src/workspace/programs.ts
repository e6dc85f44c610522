import { delimiter, isAbsolute, join } from "node:path";
import { entryAt, isWithin, realPath } from "./paths.ts";

/** Finds a program to run outside the sandbox. Skips any inside `root`, where a command could have planted it. */
export function findProgram(name: string, searchPath: string | undefined, root: string): string | undefined {
  return (searchPath ?? "/usr/bin:/bin")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(realPath(folder), name))
    .find((path) => {
      const real = realPath(path);
      const entry = entryAt(real);
      return entry?.isFile() && entry.mode & 0o111 && !isWithin(path, root) && !isWithin(real, root);
    });
}
