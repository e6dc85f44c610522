import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";

/** Everything below a folder but `.git`: each file's text, each link's target, and each folder. */
export function treeAt(root: string, folder = root): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name): [string, string][] => {
    const path = join(folder, name);
    const [key, stats] = [relative(root, path), lstatSync(path)];
    if (name === ".git") return [];
    if (stats.isSymbolicLink()) return [[key, `-> ${readlinkSync(path)}`]];
    if (stats.isDirectory()) return [[key, "/"], ...Object.entries(treeAt(root, path))];
    return [[key, (stats.mode & 0o100 ? "*" : "") + readFileSync(path, "latin1")]];
  });
  return Object.fromEntries(entries);
}
