import { join } from "node:path";
import { realPath } from "../files.ts";
import { claudeFolder, codexFolder, type User } from "../user.ts";

/** A user at work in a project. */
export interface Place extends User {
  projectRoot: string;
  /** From the working folder up to the project's root. */
  folders: readonly string[];
  /** Until the user trusts the project, its settings cannot turn anything on. */
  trusted: boolean;
}

/** An agent's folders in the project, the nearest first, and then the user's own. */
export function agentFolders(
  place: Place,
  agent: "claude" | "codex",
): { path: string; scope: "project" | "user" }[] {
  const own = agent === "claude" ? claudeFolder(place) : codexFolder(place);
  const home = realPath(place.home);
  const inProject = place.folders
    .filter((folder) => folder !== home)
    .map((folder) => join(folder, `.${agent}`));
  return [
    ...inProject.filter((path) => path !== own).map((path) => ({ path, scope: "project" as const })),
    { path: own, scope: "user" },
  ];
}
