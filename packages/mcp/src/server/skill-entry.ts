import { SKILL_LIMITS, SkillCatalogError, skillEntry } from "@modelcontextprotocol/server/ext/skills";
import type { McpSkill } from "./service.ts";

/**
 * The entry of the skill at `skill://<path>/`, from its files by their paths below that, `SKILL.md` among them.
 * For a skill that the extension cannot carry, the reason.
 */
export async function describeSkill(
  path: string,
  files: Iterable<readonly [path: string, bytes: Uint8Array]>,
): Promise<McpSkill | { problem: string }> {
  const accepted: (readonly [string, Uint8Array])[] = [];
  let size = 0;
  // Counted as they come, so that a caller who reads on demand reads little past the limits.
  for (const file of files) {
    size += file[1].length;
    if (accepted.push(file) > SKILL_LIMITS.files)
      return { problem: `it has over ${SKILL_LIMITS.files} files` };
    if (size > SKILL_LIMITS.bytes)
      return { problem: `it is larger than ${SKILL_LIMITS.bytes / 2 ** 20} MiB` };
  }
  try {
    return await skillEntry(path, Object.fromEntries(accepted));
  } catch (error) {
    if (!(error instanceof SkillCatalogError)) throw error;
    return { problem: error.problems.map(({ message }) => message).join("; ") };
  }
}
