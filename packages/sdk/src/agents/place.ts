import type { Place } from "@metier/agents/layout";
import { type Environment, type Folders, foldersUp } from "@metier/library";

/** The user and the project, as other agents' layouts go by them. Nothing without a home folder. */
export function placeOf(
  { cwd, projectRoot, home }: Folders,
  env: Environment,
  trusted: boolean,
): Place | undefined {
  return home && { home: home.user, env, projectRoot, folders: foldersUp(cwd, projectRoot), trusted };
}
