import { basename, relative } from "node:path";
import picomatch from "picomatch";
import { missing } from "../files/contents.ts";
import type { AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { asTyped } from "../workspace/lookalikes.ts";
import { absolutePath, entryAt } from "../workspace/paths.ts";
import { runSearch, type SearchSteps } from "./run-search.ts";
import { walk } from "./walk.ts";

/** Where to look. A `glob` without a slash matches a file's name at any depth. */
export interface Scope {
  path?: string;
  glob?: string;
}

/** The files in a scope, one a line. */
export function searchNames(fileAccess: FileAccess, scope: Scope, signal: AbortSignal): Promise<string> {
  function* steps(): SearchSteps {
    for (const file of filesIn(fileAccess, scope)) yield file?.shown;
  }
  return runSearch(steps(), signal, () => "No files match.");
}

/** The files in a scope. Yields `undefined` for each entry that it skips, so that the caller can pause. */
export function* filesIn(fileAccess: FileAccess, { path, glob }: Scope): Generator<AllowedPath | undefined> {
  const place = fileAccess.readable(path || ".");
  if (!entryAt(place.real)) throw missing(place);
  const { folder, matches } = compile(glob || "*", place.path, fileAccess.home);
  const start = fileAccess.readable(folder);
  const isMatch = (file: string) => {
    const route = relative(start.path, file) || basename(file);
    return matches(route) || matches(asTyped(route));
  };
  for (const file of entryAt(start.real)?.isFile() ? [start] : walk(start, fileAccess))
    yield file && isMatch(file.path) ? { ...file, shown: fileAccess.show(file.path) } : undefined;
}

// A pattern's leading folders become the start, so it can name a skill's folder or an ignored one.
function compile(
  typed: string,
  from: string,
  home: string | undefined,
): { folder: string; matches(route: string): boolean } {
  // To picomatch `(auth)` is a group; in a path it is nearly always a folder's name.
  const pattern = typed.replace(/(?<![!?*+@\\])\(([^()|]*)\)/g, "[(]$1[)]");
  if (!pattern.includes("/")) {
    const isMatch = picomatch(pattern, { dot: true });
    return { folder: from, matches: (route) => isMatch(basename(route)) };
  }
  const { base, glob, negated } = picomatch.scan(pattern, { unescape: true });
  const start = negated ? from : /^\$\{?TMPDIR/.test(base) ? base : absolutePath(base, from, home);
  return { folder: start, matches: picomatch(negated ? pattern : glob || "**", { dot: true }) };
}
