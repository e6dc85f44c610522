import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { MetierError } from "@metier/core";
import { isWithin, type Skill, slugOf } from "@metier/skills";
import type { Folders, Home } from "./folders.ts";

/** Where a skill is, or would be. */
export type SkillPlace = Pick<Skill, "id" | "path" | "scope" | "shape" | "plugin">;

/** The scopes into which Metier writes and installs. */
export type OwnScope = "project" | "user";

/** An id as people type it, made comparable. */
export function normalId(id: string): string {
  return id.split("/").map(slugOf).join("/");
}

/** Where a written skill lands: out of other agents' sight while it is unproven, or in a host's first folder. */
export function writtenPlace(folders: Folders, id: string, scope: OwnScope, hostFolder?: string): SkillPlace {
  if (hostFolder && scope === "project") return placeIn(hostFolder, id, "extra", id);
  const folder = stateFolder(folders, scope);
  return placeIn(join(folder, "skills"), id, folder === folders.home?.metier ? "user" : scope, id);
}

/** Where an installed skill lands, and other agents see it. */
export function installedPlace(folders: Folders, id: string, scope: OwnScope, folder = id): SkillPlace {
  return placeIn(agentSkills(folders, scope, "agents"), id, isUsers(folders, scope) ? "user" : scope, folder);
}

/** Metier's own folder in a scope. */
export function stateFolder(folders: Folders, scope: OwnScope): string {
  return isUsers(folders, scope) ? homeOf(folders).metier : join(folders.projectRoot, ".metier");
}

/** The skills folder that an agent reads in a scope. */
export function agentSkills(folders: Folders, scope: OwnScope, agent: "agents" | "claude"): string {
  return join(isUsers(folders, scope) ? homeOf(folders).user : folders.projectRoot, `.${agent}`, "skills");
}

/** The folders whose skills are the user's, whatever the project. */
export function userFolders(folders: Folders): string[] {
  const { home } = folders;
  return home
    ? [
        join(home.metier, "skills"),
        agentSkills(folders, "user", "agents"),
        agentSkills(folders, "user", "claude"),
      ]
    : [];
}

/** The scope whose lock file covers this place, if any. */
export function installScopeOf(folders: Folders, { path }: SkillPlace): OwnScope | undefined {
  return installScopes(folders).find((scope) => isWithin(path, agentSkills(folders, scope, "agents")));
}

/** The scopes that can have a lock file. */
export function installScopes({ home }: Folders): OwnScope[] {
  return home ? ["user", "project"] : ["project"];
}

/** What a skill occupies: its folder, or a card's one file. */
export function locationOf({ path, shape }: SkillPlace): string {
  return shape === "card" ? path : dirname(path);
}

/** A path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : inRealFolder(path);
}

/** A path with the links above it followed, but not a link at the path itself. */
export function inRealFolder(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** A path as a person would name it from the project. */
export function shownPath(folders: Folders, path: string): string {
  if (isWithin(path, folders.cwd)) return relative(folders.cwd, path);
  return folders.home && isWithin(path, folders.home.user)
    ? join("~", relative(folders.home.user, path))
    : path;
}

// The home folder's skills are the user's even when it is the working folder.
function isUsers({ home, projectRoot }: Folders, scope: OwnScope): boolean {
  return scope === "user" || (home !== undefined && realPath(home.user) === projectRoot);
}

function placeIn(root: string, id: string, scope: SkillPlace["scope"], folder: string): SkillPlace {
  if (/[\\\0]/.test(folder) || folder.split("/").some((part) => ["", ".", "..", ".git"].includes(part)))
    throw new MetierError("bad-name", `"${folder}" cannot name a skill. Use letters, digits and hyphens.`);
  return { id, path: join(root, folder, "SKILL.md"), scope, shape: "folder" };
}

function homeOf({ home }: Folders): Home {
  if (home) return home;
  throw new MetierError(
    "embedded",
    "This runtime has no home folder for user skills. Use the project's scope.",
  );
}
