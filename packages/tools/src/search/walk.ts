import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { entriesOf, entryAt, isWithin, realPath, selfAndAncestors } from "../workspace/paths.ts";

const SKIPPED = new Set([".git", "node_modules"]);
const MAX_IGNORE_BYTES = 2 ** 20;

/** A file by the path that led to it, and by its real one. */
type Found = Pick<AllowedPath, "path" | "real">;

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** The readable files below a folder, by name and before its subfolders. Yields `undefined` for any other entry. */
export function* walk(start: Found, fileAccess: FileAccess): Generator<Found | undefined> {
  const seen = new Set<string>();
  // A link to such a folder would list the same files under a second name.
  const overlapsStart = (real: string) => isWithin(real, start.real) || isWithin(start.real, real);

  function* visit(folder: Found, inherited: IgnoreFile[]): Generator<Found | undefined> {
    if (seen.has(folder.real)) return;
    seen.add(folder.real);
    const ignores = [...ignoreFilesOf(folder.real), ...inherited];
    const folders: Found[] = [];
    for (const entry of entriesOf(folder.real).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const own = join(folder.real, entry.name);
      const isLink = entry.isSymbolicLink();
      const found = { path: join(folder.path, entry.name), real: isLink ? realPath(own) : own };
      const isWanted =
        !SKIPPED.has(entry.name) &&
        !isIgnored(ignores, own, entry.isDirectory()) &&
        fileAccess.canRead(found.real, ...new Set([own, found.path]));
      const kind = isLink ? entryAt(found.real) : entry;
      if (isWanted && kind?.isDirectory() && !(isLink && overlapsStart(found.real))) folders.push(found);
      yield isWanted && kind?.isFile() ? found : undefined;
    }
    for (const below of folders) yield* visit(below, ignores);
  }

  const above = selfAndAncestors(dirname(start.real))
    .filter((folder) => isWithin(folder, fileAccess.root))
    .flatMap(ignoreFilesOf);
  // Whoever names an ignored folder wants to see inside it.
  yield* visit(start, isIgnored(above, start.real, true) ? [] : above);
}

function ignoreFilesOf(folder: string): IgnoreFile[] {
  return [".gitignore", ".git/info/exclude"].flatMap((name) => {
    const file = join(folder, name);
    const entry = entryAt(file);
    if (!entry?.isFile() || entry.size > MAX_IGNORE_BYTES) return [];
    try {
      return [
        {
          folder,
          rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, "utf8")),
        },
      ];
    } catch {
      return [];
    }
  });
}

function isIgnored(nearestFirst: IgnoreFile[], path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of nearestFirst) {
    if (!path.startsWith(folder + sep)) continue;
    const { ignored, unignored } = rules.test(relative(folder, path) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}
