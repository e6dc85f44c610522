import { basename } from "node:path";
import { MetierError } from "@metier/core";
import { formatSkillFile, isEval, parseSkillFile, slugOf } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { withFiles } from "../apply/intent.ts";
import type { SkillPlace } from "../folders/places.ts";

const MAX_DESCRIPTION = 1024;

/** The parts of a skill that a model writes. */
export interface Revision {
  description: string;
  body: string;
  files?: Record<string, string | null>;
}

/** The text of a parent skill that is created for a new member. */
export const domainRoot = (domain: string, member: string): { description: string; body: string } => ({
  description: `Skills for ${domain}, such as ${member}. Load this to list them.`,
  body: `# ${domain}\n\nLoad the member that fits the task.`,
});

/** A skill's files after a model's revision, keeping the frontmatter keys and files that it did not give. */
export function revised(skill: SkillPlace, current: readonly TreeFile[], revision: Revision): TreeFile[] {
  const main = basename(skill.path);
  const others = Object.entries(revision.files ?? {}).map(
    ([path, text]) => [path.replace(/^\.\//, ""), text] as const,
  );
  const problem = problemWith(revision) ?? others.map(([path]) => problemWithPath(path, main)).find(Boolean);
  if (problem) throw new MetierError("bad-skill", problem);

  const existing = current.find(({ path }) => path === main);
  const kept = existing ? parseSkillFile(existing.bytes, skill.path).frontmatter : {};
  const leaf = skill.id.slice(skill.id.lastIndexOf("/") + 1);
  const name = typeof kept.name === "string" && slugOf(kept.name) === leaf ? kept.name : leaf;
  const text = formatSkillFile({ ...kept, name, description: revision.description.trim() }, revision.body);
  const { metadata, diagnostics } = parseSkillFile(Buffer.from(text), skill.path);
  if (!metadata) throw new MetierError("bad-skill", `The skill would not load. ${diagnostics[0]?.message}`);
  const files = withFiles(current, { ...Object.fromEntries(others), [main]: text });
  const [twin] =
    others.find(
      ([path, text]) =>
        text !== null &&
        files.some((file) => file.path !== path && file.path.toLowerCase() === path.toLowerCase()),
    ) ?? [];
  if (twin) throw new MetierError("bad-skill", `Rename ${twin}: another file differs from it only in case.`);
  return files;
}

/** What keeps a model's text from being a skill, if anything does. */
export function problemWith({ description, body }: Revision): string | undefined {
  const { length } = [...description.trim()];
  if (length === 0) return "Give a description: what the skill does, and when to use it.";
  if (length > MAX_DESCRIPTION)
    return `The description has ${length} characters. Shorten it to ${MAX_DESCRIPTION}.`;
  if (!body.trim()) return "Give a body: the skill's instructions, whole, in Markdown.";
  if (/^\s*---\s*\n[\w-]+:.*?\n---/s.test(body))
    return "Leave the frontmatter out of the body. It is made from the name and the description.";
  return undefined;
}

function problemWithPath(path: string, main: string): string | undefined {
  if (path.includes("\\")) return `Write ${path} with / between its parts.`;
  const lower = path.toLowerCase();
  if (lower === "evals" || isEval({ path: lower }))
    return `Leave out ${path}: only the user writes a skill's evals/.`;
  return lower === main.toLowerCase()
    ? `Leave out ${path}: it is made from the description and the body.`
    : undefined;
}
