import type { SkillMetadata } from "../skill.ts";

/** A skill's description, followed by its `when_to_use`, which Claude Code's skills give as text or as a list. */
export function fullDescription({
  description,
  extra = {},
}: Pick<SkillMetadata, "description" | "extra">): string {
  const value = extra.when_to_use ?? extra["when-to-use"] ?? extra.whenToUse;
  if (value === undefined) return description;
  const when = [value]
    .flat()
    .filter((part) => typeof part === "string")
    .join("; ")
    .trim();
  return description.includes(when) ? description : `${description} When to use: ${when}`;
}
