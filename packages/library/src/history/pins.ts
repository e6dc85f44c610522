import { join } from "node:path";
import { MetierError } from "@metier/core";
import type { LockEntry } from "@metier/skills";
import { type Folders, foldersUp } from "../folders/folders.ts";
import type { OwnScope, SkillPlace } from "../folders/places.ts";
import { agentSkills, installedPlace, installScopeOf, locationOf, normalId } from "../folders/places.ts";
import { printable } from "../printable.ts";
import { lockFilePath, readLock } from "./lock-file.ts";

/** One entry of a lock file, and where its skill belongs. */
export interface Pin {
  place: SkillPlace;
  entry: LockEntry;
}

/** A scope's lock file, with each skill before its members. */
export function readPins(folders: Folders, scope: OwnScope): Pin[] {
  const pins = Object.entries(readLock(folders, scope))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, entry]) => ({ place: placeOf(folders, scope, id, entry), entry }));
  const isFixture = fixtureTest(pins);
  return pins.filter(({ place }) => !isFixture(locationOf(place)));
}

/** Version 0.1 pinned a SKILL.md under a skill's `evals/` as a member. Returns a test for such a folder. */
export function fixtureTest(pins: readonly Pin[]): (folder: string) => boolean {
  const evals = new Set(pins.map(({ place }) => join(locationOf(place), "evals")));
  return (folder) => foldersUp(folder).some((above) => evals.has(above));
}

/** The pin of a skill's folder. The skill's id may no longer be the pin's: its name was edited, or its root removed. */
export function pinAt(folders: Folders, skill: SkillPlace): Pin | undefined {
  const scope = installScopeOf(folders, skill);
  if (!scope) return undefined;
  const root = agentSkills(folders, scope, "agents");
  const [id, entry] =
    Object.entries(readLock(folders, scope)).find(
      ([id, { folder = id }]) => join(root, folder) === locationOf(skill),
    ) ?? [];
  return id && entry ? { place: { ...skill, id }, entry } : undefined;
}

function placeOf(folders: Folders, scope: OwnScope, id: string, { folder = id }: LockEntry): SkillPlace {
  const [top, ...below] = id.split("/");
  const isOwnFolder =
    below.length > 0 ? folder.startsWith(`${top}/`) && !folder.split("/").includes("..") : folder === id;
  if (id === normalId(id) && !id.split("/").includes("") && isOwnFolder)
    return installedPlace(folders, id, scope, folder);
  throw new MetierError(
    "bad-lock-file",
    `${lockFilePath(folders, scope)} cannot be used: "${printable(id)}" is not a skill's id, or its folder is not its own. Mend it, or restore it from git.`,
  );
}
