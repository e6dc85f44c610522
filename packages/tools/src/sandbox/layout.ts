import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { MetierError } from "@metier/core";
import { accessAt, type Rules } from "../workspace/access.ts";
import { credentialStores } from "../workspace/credentials.ts";
import { Denials } from "../workspace/denials.ts";
import { tracksAny } from "../workspace/git.ts";
import { entryAt, isWithin, realPath, resolveLinks, selfAndAncestors } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Layout } from "./backend.ts";
import { guardedPaths } from "./guarded.ts";
import { isVacant } from "./placeholders.ts";

const CROWD = 100;
const MAX_DENIED = 1_000;

interface LayoutOptions {
  /** The sandbox's own writable folders. */
  own: string[];
  /** Writable by the user's settings. */
  widened: string[];
  /** Shared folders that the backend swaps for empty ones. */
  replaced: string[];
  /** What must stay readable even inside those. */
  needed: string[];
  /** Nothing but `own` is writable. */
  readOnly?: boolean;
}

/** Computes what a command may read and write, from the disk as it is now. It changes nothing. */
export async function planLayout(workspace: Workspace, around: LayoutOptions): Promise<Layout> {
  const { root, home, hidden = [] } = workspace;
  const guarded = await guardedPaths(workspace);
  const skills = workspace.skillFolders();
  const stores = realPaths(credentialStores(home)).filter((store) => !around.widened.includes(store));
  const secrets = new Set([...realPaths(hidden), ...stores]);
  const needed = [...around.needed, "/etc/resolv.conf", ...(home ? [home] : [])];
  const rules: Rules = new Map(around.replaced.map((path) => [path, "none"]));
  const isWritable = (path: string) => accessAt(rules, path) === "write";
  const reveal = (paths: string[]) => {
    for (const path of paths)
      if (accessAt(rules, path) === "none" && !rules.has(path) && entryAt(path)) rules.set(path, "read");
  };

  const realSkills = new Set(realPaths(skills));
  const shared = guarded.shared.filter(
    (folder) => !selfAndAncestors(folder).some((path) => secrets.has(path)),
  );
  const opened = [realPath(root), ...around.widened, ...shared];
  for (const path of opened.filter(entryAt))
    rules.set(
      path,
      around.readOnly || selfAndAncestors(path).some((folder) => realSkills.has(folder)) ? "read" : "write",
    );
  for (const path of around.own) rules.set(path, "write");
  reveal(realPaths(needed));
  for (const path of [...secrets].filter(entryAt)) rules.set(path, "none");
  reveal([...realSkills]);
  const denied = applyDenials(rules, new Denials(workspace).existing(), around.own);

  const kept = [...guarded.paths, ...skills, ...hidden];
  for (const folder of crowdedParents([...realSkills]))
    if (isWritable(folder) && !rules.has(folder)) rules.set(folder, "read");
  const files = new Set(realPaths([...guarded.files]));
  for (const path of realPaths([...kept, ...stores])) {
    if (!isWritable(path)) continue;
    // Guarding the first step that is missing, locked or a file guards all that could come to be below it.
    const first = selfAndAncestors(path).findLast((step) => isWritable(step) && !isOpenFolder(step)) ?? path;
    if (!isVacant(first)) rules.set(first, "read");
    else if (!stores.includes(path)) rules.set(files.has(path) ? path : first, "read");
  }

  const linksOf = (paths: string[]) => paths.flatMap((path) => resolveLinks(path).links);
  const links = unique([...linksOf(kept), ...linksOf([root, ...needed]).filter((link) => !isWritable(link))]);
  const above = unique([...rules.keys(), ...links].flatMap((path) => selfAndAncestors(path).slice(1)));
  const pinned = above.filter((folder) => isWritable(folder) && !rules.has(folder) && !isVacant(folder));
  const guards = [...rules.keys()].filter((path) => !isWritable(path) && isWritable(dirname(path)));
  return {
    rules,
    pinned,
    links,
    denied,
    tracksDenied: await tracksAny(denied, realPath(root), home),
    guards: guards.map((path) => ({ path, isFile: files.has(path) })),
  };
}

/** Narrows `rules` by what is denied, below it too, but for the sandbox's `own` folders. Returns what it closed. */
function applyDenials(rules: Rules, denials: Rules, own: string[]): string[] {
  const closed: string[] = [];
  let count = 0;
  for (const [path, access] of [...denials].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const present = accessAt(rules, path) ?? "read";
    if (present === access && !rules.has(path) && accessAt(denials, dirname(path)) === access) continue;
    for (const [below, given] of rules)
      if (isWithin(below, path) && given !== "none" && !own.includes(below)) rules.set(below, access);
    if (present === "none" || present === access) continue;
    if (++count > MAX_DENIED)
      throw new MetierError(
        "cannot-run",
        `Over ${MAX_DENIED} paths are denied, more than the sandbox can close. The user can name their folders in approval.deny.`,
      );
    rules.set(path, access);
    if (access === "read" || own.some((folder) => isWithin(folder, path))) continue;
    for (const below of rules.keys()) if (below !== path && isWithin(below, path)) rules.delete(below);
    closed.push(path);
  }
  return closed;
}

// Each guard is a mount, and bubblewrap takes seconds over a thousand. A folder this full of skills is guarded whole.
function crowdedParents(paths: string[]): string[] {
  const counts = new Map<string, number>();
  for (const parent of paths.map((path) => dirname(path))) counts.set(parent, (counts.get(parent) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > CROWD).map(([parent]) => parent);
}

function isOpenFolder(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return entryAt(path)?.isDirectory() === true && !isVacant(path);
  } catch {
    return false;
  }
}

/** Outermost first. */
function realPaths(paths: string[]): string[] {
  return unique(paths.map(realPath)).sort();
}

function unique(paths: string[]): string[] {
  return [...new Set(paths)];
}
