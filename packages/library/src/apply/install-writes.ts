import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { MetierError } from "@metier/core";
import type { LockEntry } from "@metier/skills";
import type { FileWrite } from "@metier/store";
import type { Folders } from "../folders/folders.ts";
import { agentSkills, inRealFolder, installScopeOf, locationOf, realPath } from "../folders/places.ts";
import { isSameEntry, lockWrite } from "../history/lock-file.ts";
import type { Intent } from "./intent.ts";

/** Each lock file that these intents change, as it should be afterwards. */
export function lockWrites(folders: Folders, intents: readonly Intent[]): FileWrite[] {
  const changed = intents.filter(({ state, lock }) => !isSameEntry(state.lock, lock));
  return (["project", "user"] as const).flatMap((scope) => {
    const own = changed.filter(({ skill }) => installScopeOf(folders, skill) === scope);
    return own.length > 0
      ? lockWrite(folders, scope, new Map(own.map(({ skill, lock }) => [skill.id, lock])))
      : [];
  });
}

/** Makes or takes away the link in `.claude/skills` that a skill's lock entry asks for. */
export function linkWrites(folders: Folders, { state, skill, lock }: Intent): FileWrite[] {
  const scope = installScopeOf(folders, skill);
  if (!scope || !(wantsLink(lock) || wantsLink(state.lock))) return [];
  const location = inRealFolder(locationOf(skill));
  const path = join(realPath(agentSkills(folders, scope, "claude")), basename(location));
  // Many people link the whole of `.claude/skills` to `.agents/skills`.
  if (path === location) return [];

  const there = lstatSync(path, { throwIfNoEntry: false });
  const isOurs =
    there?.isSymbolicLink() && inRealFolder(resolve(dirname(path), readlinkSync(path))) === location;
  if (!wantsLink(lock)) return isOurs ? [{ path, content: null }] : [];
  if (!there) return [{ path, content: { link: relative(dirname(path), location) } }];
  if (isOurs || wantsLink(state.lock)) return [];
  throw new MetierError("in-the-way", `${path} is already there. Move it, or leave out the link.`);
}

function wantsLink(lock: LockEntry | undefined): boolean {
  return lock?.links?.includes("claude") ?? false;
}
