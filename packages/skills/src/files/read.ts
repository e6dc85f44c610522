import { readFileSync } from "node:fs";
import type { TreeFile } from "@metier/versioning";
import { stampOf } from "../discovery/stamp.ts";
import type { Finding } from "../finding.ts";
import { listSkillFiles, reasonOf, type SkillPlace } from "./list.ts";
import { unreadable } from "./problems.ts";

/** A skill's own files, and what kept any from being read: links that leave, limits, errors. */
export interface SkillFiles {
  files: TreeFile[];
  problems: Finding[];
}

/**
 * Reads a skill's own files, sorted by path: not its members or byproducts. Never throws.
 * A link may leave the skill's folder only for a place in `within`, a real path.
 */
export function readSkillFiles(skill: SkillPlace, options: { within?: string } = {}): SkillFiles {
  const { entries, problems } = listSkillFiles(skill, options.within);
  const files: TreeFile[] = [];
  for (const { path, location, stats } of entries) {
    try {
      files.push({ path, bytes: readFileSync(location), executable: (stats.mode & 0o100) !== 0 });
    } catch (error) {
      problems.push(unreadable(path, reasonOf(error)));
    }
  }
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), problems };
}

/** A cheap fingerprint that changes when any of a skill's own files does. It opens none of them. */
export function stampSkillFiles(skill: SkillPlace): string {
  const { entries, problems } = listSkillFiles(skill);
  return JSON.stringify([entries.map(({ path, location }) => [path, stampOf(location)]), problems]);
}
