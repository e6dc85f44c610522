import { createHash } from "node:crypto";
import type { LibraryView } from "@metier/library";
import { contentDigest, isEval, readSkillFiles, type Skill } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { familyOf, headOf } from "../family.ts";

/** Stands for the staleness hash of an audit's verdict that had another baseline or other cases than `verify` would. */
export const AUDIT_ONLY = "audit";

/** A hash of a skill's files outside `evals/` and of which can be executed, which its digest leaves out. */
export function filesHash(files: readonly TreeFile[]): string {
  const executables = files.filter((file) => file.executable && !isEval(file)).map(({ path }) => path);
  return shortHash(contentDigest(files), executables.sort());
}

/** A hash of these skills as they are on disk. */
export function skillsHash(skills: readonly Skill[]): string {
  return shortHash(skills.map((skill) => [skill.id, filesHash(readSkillFiles(skill).files)]).sort());
}

/** A hash of a skill's relatives: all that its top-level skill holds, but for itself. */
export function relativesHash(view: LibraryView, skill: Skill): string {
  return skillsHash(familyOf(view, headOf(view, skill)).filter(({ id }) => id !== skill.id));
}

/**
 * A hash of all on disk that a measured verdict depends on. When it changes, the verdict is stale. `baseline` is the
 * digest of what the user would have without the change, even where the verdict was measured against a git ref.
 */
export function stalenessHash(parts: {
  skill: string;
  relatives: string;
  baseline: string | null;
  suite: string;
}): string {
  return shortHash(parts.skill, parts.relatives, parts.baseline, parts.suite);
}

/** A short hash of any plain data. */
export function shortHash(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
