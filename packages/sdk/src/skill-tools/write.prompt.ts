import type { ChangeResult } from "@metier/library";

export const WRITE_SKILL = `Save a reusable procedure as a skill, or revise one (load it first). It is live at once, as a trial. \
Name a domain's member "domain/member".`;

export const DESCRIPTION_FIELD = "What it does and when to use it";
export const BODY_FIELD = "Whole Markdown text, no frontmatter";
export const FILES_FIELD = "Other files, path to text; null deletes. The rest stay";

export const EDIT_SKILL = "Replace one passage of a skill, which must occur once. For small fixes.";
export const PATH_FIELD = "Default SKILL.md";

export const pluginsSkillNote = (id: string, plugin: string): string =>
  `${id} belongs to the plugin ${plugin}, whose next update would undo an edit. Save your own with write_skill.`;

export const deniedChangeNote = (id: string): string =>
  `${id} may not be changed: a rule in approval.deny covers its files. Nothing was written.`;

export const refusedNote = (findings: string[]): string =>
  `The gate blocked this skill, and nothing was written. Mend these and call again:\n${findings.join("\n")}`;

export const savedNote = ({ id, path, version, status }: ChangeResult["skills"][number]): string =>
  `Saved ${id} as version ${version} at ${path}. ${
    status === "trial"
      ? "It is live now as a trial, which the user can verify and promote."
      : "It is live now."
  }`;

export const replacedNote = (id: string): string => `It replaces the earlier text of ${id}.`;

export const unchangedNote = (id: string): string => `${id} already says exactly this. Nothing was written.`;

export const newRootNote = (id: string): string =>
  `Its domain ${id} is new. The catalog shows only ${id}'s description, so write it a good one.`;

export const shadowedNote = (path: string): string =>
  `Here it is hidden by the skill of the same name at ${path}.`;
