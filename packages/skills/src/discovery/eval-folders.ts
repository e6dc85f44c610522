import { existsSync } from "node:fs";
import { join } from "node:path";

/**
 * Whether a folder holds eval cases, so that any SKILL.md below it is a fixture. That is a skill's `evals`, and outside
 * a skill an `evals` or `evals/<name>` with an eval file, as a repository or a card has. A skill may be named `evals`.
 */
export function holdsEvals(
  folder: { name: string; path: string },
  parentName: string,
  isParentSkill: boolean,
): boolean {
  if (isParentSkill) return folder.name === "evals";
  if (folder.name !== "evals" && parentName !== "evals") return false;
  return existsSync(join(folder.path, "evals.json")) && !existsSync(join(folder.path, "SKILL.md"));
}
