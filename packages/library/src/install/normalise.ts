import { formatSkillFile, parseSkillFile, validateSkill } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";

const YAML_FAULTS = new Set([
  "byte-order-mark",
  "no-frontmatter",
  "unclosed-frontmatter",
  "invalid-yaml",
  "duplicate-key",
  "hash-in-value",
]);

/** Whether a strict reader takes this file's frontmatter as its author meant it. */
export function isStrictYaml(path: string): boolean {
  return !validateSkill(path).some(({ code }) => YAML_FAULTS.has(code));
}

/**
 * A skill's files with standard frontmatter, and every other key kept. A sound file stays byte for byte.
 * Lock files pin the result, so a change to what this writes breaks `sync` for the skills that it rewrites.
 */
export function normalised(skill: { files: TreeFile[]; strictYaml: boolean }, name: string): TreeFile[] {
  return skill.files.map((file) => {
    if (file.path !== "SKILL.md") return file;
    const { metadata, frontmatter, body, diagnostics } = parseSkillFile(file.bytes, file.path);
    if (!metadata) return file;
    const tools = metadata.allowedTools.join(" ");
    const standard = { name, description: metadata.description, ...(tools && { "allowed-tools": tools }) };
    const isSound =
      skill.strictYaml &&
      !diagnostics.some(({ code }) => code === "key-spelling") &&
      Object.entries(standard).every(([key, value]) => isText(frontmatter[key], value));
    return isSound
      ? file
      : { ...file, bytes: Buffer.from(formatSkillFile({ ...frontmatter, ...standard }, body)) };
  });
}

function isText(written: unknown, text: string): boolean {
  return typeof written === "string" && written.trim() === text;
}
