import type { ChangeResult } from "@metier/library";

export const INSTALL_SKILL = "Install skills from a git URL, owner/repo or folder. The user approves it.";
export const SKILLS_FIELD = "Names, if it has several";

export const installedNote = ({ id, path, status }: ChangeResult["skills"][number]): string =>
  `Installed ${id} at ${path}. It is live now${status === "trial" ? " as a trial" : ""}.`;

export const currentNote = (id: string): string => `${id} is already installed, exactly so.`;

export const blockedNote = (id: string, findings: string[]): string =>
  `The gate blocked ${id}, so it was not installed. Only the user can override that, with \`metier skill install\`.\n${findings.join("\n")}`;

export const skippedNote = (id: string, reason: string): string =>
  `${id} was not installed, and only the user can change that, with \`metier skill install\`. ${reason}`;
