import { isAbsolute, join, sep } from "node:path";
import { MetierError } from "@metier/core";
import picomatch from "picomatch";
import type { Rules } from "./access.ts";
import { entriesOf, entryAt, isWithin, realPath, resolveLinks, selfAndAncestors } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

const WILDCARD = /(?<!\\)[*?[{]/;
const UNSEARCHED = new Set([".git", "node_modules"]);

/** How far a search goes, in folders. */
interface Search {
  inWorkspace: number;
  elsewhere: number;
  onlyLinks?: boolean;
}

const FOR_COMMAND: Search = { inWorkspace: 100_000, elsewhere: 2_000 };
// A file tool judges each path by its name, and looks only for the links that give a file a second one.
const FOR_FILE_TOOL: Search = { inWorkspace: 500, elsewhere: 500, onlyLinks: true };

type Denial = "none" | "read";

interface Pattern {
  access: Denial;
  /** The path before the first wildcard, with its links resolved. */
  base: string;
  /** How many names below `base` a match can start. */
  depth: number;
  /** Takes a path in `comparable` form, and holds for all that is in a folder that matches. */
  matches(path: string): boolean;
}

/** A workspace's denied paths. Letter case and Unicode form are ignored, as many file systems ignore them. */
export class Denials {
  readonly #root: string;
  readonly #patterns: Pattern[];
  #linkTargets: Rules | undefined;

  constructor(workspace: Pick<Workspace, "root" | "denied">, { quick = false } = {}) {
    if (quick) this.#linkTargets = new Map();
    const { read = [], write = [] } = workspace.denied?.() ?? {};
    this.#root = realPath(workspace.root);
    this.#patterns = [
      ...read.map((glob) => compile(glob, "none")),
      ...write.map((glob) => compile(glob, "read")),
    ];
  }

  get isEmpty(): boolean {
    return this.#patterns.length === 0;
  }

  /** What is left of a file's access, given the names that led to it. A denied link closes its target too. */
  of(real: string, ...names: string[]): Denial | undefined {
    if (this.isEmpty) return undefined;
    this.#linkTargets ??= this.#search(FOR_FILE_TOOL).found;
    const denials = [
      ...[real, ...names].map((path) => this.#match(path)),
      ...selfAndAncestors(real).map((path) => this.#linkTargets?.get(path)),
    ];
    return (["none", "read"] as const).find((access) => denials.includes(access));
  }

  /** The denied files and folders that exist, by real path. Throws rather than miss some in the workspace. */
  existing(): Rules {
    const { found, isWhole } = this.#search(FOR_COMMAND);
    if (isWhole) return found;
    throw new MetierError(
      "cannot-run",
      `The workspace has over ${FOR_COMMAND.inWorkspace} folders, too many to search for denied files. The user can give the paths in approval.deny from the root, as in read_file(./.env).`,
    );
  }

  #match(path: string): Denial | undefined {
    const name = comparable(path);
    return this.#patterns.find(({ matches }) => matches(name))?.access;
  }

  #search({ inWorkspace, elsewhere, onlyLinks }: Search): { found: Rules; isWhole: boolean } {
    const found: Rules = new Map();
    const note = (path: string): Denial | undefined => {
      const access = this.#match(path);
      const real = access && realPath(path);
      if (access && real && entryAt(real) && found.get(real) !== "none") found.set(real, access);
      return access;
    };
    let isWhole = true;
    for (const [start, depth] of this.#starts()) {
      const isInWorkspace = isWithin(start, this.#root);
      const queue = note(start) === "none" || depth === 0 ? [] : [{ folder: start, depth }];
      for (const { folder, depth: left } of queue)
        for (const entry of entriesOf(folder)) {
          const isNoted = !onlyLinks || entry.isSymbolicLink();
          if (!isNoted && !entry.isDirectory()) continue;
          const path = join(folder, entry.name);
          if (
            (isNoted && note(path) === "none") ||
            left === 1 ||
            !entry.isDirectory() ||
            UNSEARCHED.has(entry.name)
          )
            continue;
          if (queue.length < (isInWorkspace ? inWorkspace : elsewhere))
            queue.push({ folder: path, depth: left - 1 });
          else isWhole &&= !isInWorkspace;
        }
    }
    return { found, isWhole };
  }

  // A search from above the workspace may give up before it gets there, so the workspace has its own.
  #starts(): Map<string, number> {
    const starts = new Map<string, number>();
    for (const { base, depth } of this.#patterns)
      for (const start of depth > 0 && isWithin(this.#root, base) ? [base, this.#root] : [base])
        starts.set(start, Math.max(depth, starts.get(start) ?? 0));
    return starts;
  }
}

/**
 * What the deny rules leave open of absolute paths, judged as the file tools judge it.
 * `quick` saves the search of the workspace for a denied link that leads to the path.
 */
export function pathPermissions(
  workspace: Pick<Workspace, "root" | "denied">,
  options: { quick?: boolean } = {},
): { canRead(path: string): boolean; canWrite(path: string): boolean } {
  const denials = new Denials(workspace, options);
  const denialOf = (path: string): Denial | undefined => {
    if (denials.isEmpty) return undefined;
    const real = realPath(path);
    return real === path ? denials.of(real) : denials.of(real, path, ...resolveLinks(path).links);
  };
  return { canRead: (path) => denialOf(path) !== "none", canWrite: (path) => !denialOf(path) };
}

function compile(glob: string, access: Denial): Pattern {
  if (!isAbsolute(glob)) throw new MetierError("bad-rule", `The denied path ${glob} is not absolute.`);
  const names = glob.replace(/(?:\/\*\*|\/)+$/, "").split("/");
  const first = names.findIndex((name) => WILDCARD.test(name));
  const rest = first < 0 ? [] : names.splice(first);
  const typed = names.join("/").replace(/\\([^\w\s])/g, "$1") || "/";
  const base = realPath(typed);
  const prefixes = [typed, base].map((path) => comparable(path).replace(/\/?$/, "/"));
  // To picomatch `(auth)` is a group, and a leading `!` turns a pattern round. Here both are parts of names.
  const tail = comparable(rest.join("/")).replace(/(?<!\\)[()|]|^!/g, "\\$&");
  const isMatch = tail ? picomatch([tail, `${tail}/**`], { dot: true, flags: "s" }) : () => true;
  return {
    access,
    base,
    depth: tail.includes("**") ? Infinity : rest.length,
    matches: (path) =>
      prefixes.some((prefix) => `${path}/`.startsWith(prefix) && isMatch(path.slice(prefix.length))),
  };
}

function comparable(path: string): string {
  return path.replaceAll(sep, "/").normalize().toLowerCase();
}
