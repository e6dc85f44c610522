import { basename, relative } from "node:path";
import picomatch from "picomatch";
import { missing } from "../files/contents.ts";
import { type AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { absolutePath, entryAt } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { runSearch, type SearchSteps } from "./run-search.ts";
import { walk } from "./walk.ts";

/** Where to look. A `glob` without a slash matches a file's name at any depth. */
export interface Scope {
  path?: string;
  glob?: string;
}

/** The files in a scope, one a line. */
export function searchNames(workspace: Workspace, scope: Scope, signal: AbortSignal): Promise<string> {
  function* steps(): SearchSteps {
    for (const file of filesIn(workspace, scope)) yield file?.shown;
  }
  return runSearch(steps(), signal, () => "No files match.");
}

/** The files in a scope. Yields `undefined` for each entry that it skips, so that the caller can pause. */
export function* filesIn(workspace: Workspace, { path, glob }: Scope): Generator<AllowedPath | undefined> {
  const fileAccess = new FileAccess(workspace);
  const place = fileAccess.readable(path || ".");
  if (!entryAt(place.real)) throw missing(place);
  const { folder, matches } = compile(glob || "*", place.path, workspace.home);
  const start = fileAccess.readable(folder);
  for (const file of entryAt(start.real)?.isFile() ? [start] : walk(start, fileAccess))
    yield file && matches(file.path) ? { ...file, shown: fileAccess.show(file.path) } : undefined;
}

// A pattern's leading folders become the start, so it can name a skill's folder or an ignored one.
function compile(
  typed: string,
  from: string,
  home: string | undefined,
): { folder: string; matches(path: string): boolean } {
  // To picomatch `(auth)` is a group; in a path it is nearly always a folder's name.
  const pattern = typed.replace(/(?<![!?*+@\\])\(([^()|]*)\)/g, "[(]$1[)]");
  if (!pattern.includes("/")) {
    const isMatch = picomatch(pattern, { dot: true });
    return { folder: from, matches: (path) => isMatch(basename(path)) };
  }
  const { base, glob, negated } = picomatch.scan(pattern, { unescape: true });
  const folder = negated ? from : absolutePath(base, from, home);
  const isMatch = picomatch(negated ? pattern : glob || "**", { dot: true });
  return { folder, matches: (path) => isMatch(relative(folder, path) || basename(path)) };
}
