import { MetierError } from "@metier/core";
import { type Library, scanFiles } from "@metier/library";
import { type Finding, readSkillFiles, type Skill } from "@metier/skills";

/** The gate's blocks on a skill as it is on disk, unless a person has accepted them. */
export async function unacceptedBlocks(
  { records }: Library,
  skill: Skill,
  content = readSkillFiles(skill),
): Promise<Finding[]> {
  const blocks = (await scanFiles(content)).findings.filter(({ severity }) => severity === "block");
  return blocks.length > 0 && (await records.isAccepted(skill)) ? [] : blocks;
}

/** Keeps what the gate blocks away from a model. */
export async function refuseBlocked(library: Library, skill: Skill): Promise<void> {
  if ((await unacceptedBlocks(library, skill)).length > 0)
    throw new MetierError(
      "blocked",
      `The gate blocks ${skill.id}. See why with: metier skill scan ${skill.path}`,
    );
}
