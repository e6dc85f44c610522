import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isWithin, slugOf } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { foldersUp } from "../folders/folders.ts";

const MAX_CASES_BYTES = 4 * 1024 * 1024;
const MAX_FILES = 2_000;
const MAX_BYTES = 32 * 1024 * 1024;
// Eval files may have comments and faults, which are verification's to report, so these find what is needed without parsing.
const SKILL_NAME = /"skill[_-]?name"\s*:\s*"([^"]+)"/i;
const STRING = /"((?:[^"\\]|\\.)*)"/g;
const QUERIES = /^[^/]*(trigger|queries)[^/]*\.json$/i;

/**
 * The cases that a source keeps for a skill in an `evals/evals.json` above the skill's folder, as a rule at its root,
 * with the trigger queries beside them and the inputs that they name. Paths start with `evals/`.
 */
export function rootEvals(sourceRoot: string, location: string, names: readonly string[]): TreeFile[] {
  for (const above of foldersUp(dirname(location)).filter((folder) => isWithin(folder, sourceRoot))) {
    const folder = join(above, "evals");
    const cases = join(folder, "evals.json");
    if (!existsSync(cases) || !isWithin(realpathSync(cases), realpathSync(sourceRoot))) continue;
    const stats = statSync(cases);
    const text = stats.isFile() && stats.size <= MAX_CASES_BYTES ? readFileSync(cases, "utf8") : "";
    const named = slugOf(basename(SKILL_NAME.exec(text)?.[1] ?? ""));
    if (named && names.some((name) => slugOf(name) === named)) return readWanted(folder, text);
  }
  return [];
}

/** The rest of such a folder is often large: results, reports and a harness of its own. Links are left behind. */
function readWanted(folder: string, cases: string): TreeFile[] {
  const mentioned = new Set(
    [...cases.matchAll(STRING)].map(([, text = ""]) =>
      text.replace(/\\[\\/]/g, "/").replace(/^(.*?\/)??evals\/|^\.\/|\/$/g, ""),
    ),
  );
  const isMentioned = (path: string): boolean =>
    path !== "." && (mentioned.has(path) || isMentioned(dirname(path)));
  const files: TreeFile[] = [
    { path: "evals/evals.json", bytes: readFileSync(join(folder, "evals.json")), executable: false },
  ];
  const folders = [folder];
  let room = MAX_BYTES;
  for (const parent of folders)
    for (const entry of readdirSync(parent, { withFileTypes: true })) {
      const file = join(parent, entry.name);
      const path = relative(folder, file);
      if (entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules") folders.push(file);
      if (!entry.isFile() || path === "evals.json" || !(QUERIES.test(path) || isMentioned(path))) continue;
      const { size, mode } = statSync(file);
      // A case whose input stays behind is skipped when it is verified, with that as its cause.
      if (size > room || files.length >= MAX_FILES) continue;
      room -= size;
      files.push({ path: `evals/${path}`, bytes: readFileSync(file), executable: (mode & 0o100) !== 0 });
    }
  return files;
}
