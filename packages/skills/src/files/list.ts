import {
  type Dirent,
  existsSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isMarkdown, isSkillFile } from "../discovery/names.ts";
import type { Finding } from "../finding.ts";
import type { Skill } from "../skill.ts";
import { isByproduct } from "./byproducts.ts";
import { isEval } from "./is-eval.ts";
import { escapes, SKILL_LIMITS, tooLarge, unreadable } from "./problems.ts";

/** Where a skill is: all that reading its files needs. */
export type SkillPlace = Pick<Skill, "path" | "shape">;

/** A skill's own files, not yet read. */
export interface Listing {
  entries: { path: string; location: string; stats: Stats }[];
  problems: Finding[];
}

/** Lists a skill's own files, and stops at the first limit that it passes. Links may lead anywhere in `within`, a real path. */
export function listSkillFiles(skill: SkillPlace, within?: string): Listing {
  const listing: Listing = { entries: [], problems: [] };
  const main = basename(skill.path);
  let bytes = 0;
  let folders = 0;
  let full = false;

  function stop(path: string, limit: keyof typeof SKILL_LIMITS): void {
    full = true;
    listing.problems.push(tooLarge(path, limit));
  }

  function attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      listing.problems.push(unreadable(path, reasonOf(error)));
    }
  }

  function addFile(path: string, location: string, stats: Stats): void {
    bytes += stats.size;
    if (!stats.isFile()) listing.problems.push(unreadable(path, "not a regular file"));
    else if (listing.entries.length === SKILL_LIMITS.files) stop(path, "files");
    else if (bytes > SKILL_LIMITS.bytes) stop(path, "bytes");
    else listing.entries.push({ path, location, stats });
  }

  function addFolder(root: string, folder: string, prefix: string, above: readonly string[]): void {
    if (above.includes(folder)) return;
    const children = readdirSync(folder, { withFileTypes: true });
    const mayBeMember = prefix !== "" && !isEval({ path: prefix });
    if (mayBeMember && children.some((child) => isSkillFile(child.name) && !child.isDirectory())) return;
    // Links between folders can multiply a walk that meets no file at all.
    if (++folders > SKILL_LIMITS.files * 5) stop(prefix, "files");
    // The main file goes first, so that it is read even when a limit stops the walk.
    children.sort((a, b) => Number(b.name === main) - Number(a.name === main) || (a.name < b.name ? -1 : 1));
    for (const child of children) {
      const path = prefix + child.name;
      if (full) return;
      if (isByproduct(child.name) || (!prefix && path !== main && isDomainMember(skill, child))) continue;
      attempt(path, () => {
        const location = child.isSymbolicLink() ? targetOf(folder, child.name) : join(folder, child.name);
        if (child.isSymbolicLink() && !isInside(root, location) && !isShared(root, location, within)) {
          listing.problems.push(escapes(path, "link"));
          // The model is shown the main file wherever it lives, so the gate must see it too.
          if (path !== main) return;
        }
        const stats = statSync(location);
        if (stats.isDirectory()) addFolder(root, location, `${path}/`, [...above, folder]);
        else addFile(path, location, stats);
      });
    }
  }

  attempt(main, () => {
    if (skill.shape === "card") return addFile(main, skill.path, statSync(skill.path));
    const root = realpathSync.native(dirname(skill.path));
    addFolder(root, root, "", []);
  });
  return listing;
}

/** A system error's code, such as EACCES. */
export function reasonOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : String(error);
}

function isDomainMember(skill: SkillPlace, entry: Dirent): boolean {
  return skill.shape === "domain" && isMarkdown(entry.name) && !entry.isDirectory();
}

function targetOf(folder: string, name: string): string {
  try {
    return realpathSync.native(join(folder, name));
  } catch {
    // A link that dangles here may well resolve on another machine.
    return resolve(folder, readlinkSync(join(folder, name)));
  }
}

/** A folder that holds this skill, or is another, is not a resource. */
function isShared(root: string, location: string, within: string | undefined): boolean {
  if (within === undefined || !isInside(within, location) || isInside(location, root)) return false;
  return !existsSync(join(location, "SKILL.md"));
}

function isInside(root: string, location: string): boolean {
  const path = relative(root, location);
  const parts = path.split(sep);
  return !isAbsolute(path) && parts[0] !== ".." && !parts.includes(".git");
}
