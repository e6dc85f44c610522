import { basename } from "node:path/posix";
import { formatSkillFile, readSkillFile, type Skill } from "@metier/skills";

const LONGEST_DESCRIPTION = 1_024;
const LONGEST_COMPATIBILITY = 500;

/** The skill's Markdown, with its frontmatter rewritten to follow the Agent Skills standard. The body is the same. */
export function standardSkillFile({ id, description, path }: Skill): string {
  const { frontmatter, body } = readSkillFile(path);
  const { compatibility, metadata, ...others } = frontmatter;
  const entries = typeof metadata === "object" ? Object.entries(metadata ?? {}) : [["value", metadata]];
  const fields = {
    ...others,
    name: basename(id),
    description: shortened(description || id, LONGEST_DESCRIPTION),
    ...(!!compatibility && { compatibility: shortened(asText(compatibility), LONGEST_COMPATIBILITY) }),
    ...(!!metadata && { metadata: Object.fromEntries(entries.map(([key, value]) => [key, asText(value)])) }),
  };
  return formatSkillFile(fields, body);
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function shortened(text: string, limit: number): string {
  const characters = [...text.trim()];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join("");
}
