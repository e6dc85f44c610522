import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@metier/skills";
import type { Folders } from "../folders/folders.ts";
import type { OwnScope } from "../folders/places.ts";
import { agentSkills, locationOf } from "../folders/places.ts";
import { fixtureTest, type Pin, readPins } from "../history/pins.ts";
import { inspectSkill, placeAt, type SkillState } from "../history/state.ts";
import type { StorageContext } from "../storage/storage.ts";
import { withoutCredentials } from "./credentials.ts";
import type { InstalledSkill } from "./types.ts";

/** A pin, the state of its place, and how the two compare. */
export interface Drift extends Pin {
  state: SkillState;
  kind: InstalledSkill["state"];
}

/** Every entry of a scope's lock file, and every installed skill that it no longer lists, and how the disk compares with it. */
export async function installedSkills(context: StorageContext, scope: OwnScope): Promise<InstalledSkill[]> {
  return (await readDrift(context, scope)).map(({ place: { id, path }, entry, kind }) => {
    const { source, ref, commit, subpath, digest } = entry;
    return { id, path, source: withoutCredentials(source), ref, commit, subpath, digest, state: kind };
  });
}

/** Where the skills that a scope's lock file pins came from. */
export function pinnedSources(
  folders: Folders,
  scope: OwnScope,
): Pick<InstalledSkill, "id" | "source" | "subpath">[] {
  return readPins(folders, scope).map(({ place, entry }) => ({
    id: place.id,
    source: withoutCredentials(entry.source),
    subpath: entry.subpath,
  }));
}

/** Reads the place of each pin of a scope, and then of each `unpinned` install. */
export async function readDrift(context: StorageContext, scope: OwnScope): Promise<Drift[]> {
  const pinned: Drift[] = [];
  for (const pin of readPins(context, scope)) {
    const state = await inspectSkill(context, pin.place);
    pinned.push({ ...pin, state, kind: driftOf(context, scope, state) });
  }
  return [...pinned, ...(await unpinned(context, scope, pinned))];
}

/** Unedited installs that are still on disk, though the lock file no longer has them, as after a teammate's removal. */
async function unpinned(context: StorageContext, scope: OwnScope, pins: readonly Pin[]): Promise<Drift[]> {
  const pinned = new Set(pins.map(({ place }) => locationOf(place)));
  const isFixture = fixtureTest(pins);
  const lost: Drift[] = [];
  for (const [location, versions] of (await (await context.storage.readHistory())?.scan()) ?? []) {
    const install = versions.findLast(({ author, details }) => author === "install" && details.lock);
    if (!install?.details.lock || pinned.has(location) || isFixture(location)) continue;
    if (!isWithin(location, agentSkills(context, scope, "agents"))) continue;
    const state = await inspectSkill(context, placeAt(location, install));
    if (state.present && !hasLocalEdits(state))
      lost.push({ place: state.skill, entry: install.details.lock, state, kind: "unpinned" });
  }
  return lost;
}

/** How a place differs from its lock entry. Eval cases, line endings and run bits do not count. */
function driftOf(context: Folders, scope: OwnScope, state: SkillState): InstalledSkill["state"] {
  if (!state.present) return "missing";
  if (!state.lock) return "unpinned";
  if (state.content !== state.lock.digest) return hasLocalEdits(state) ? "edited" : "outdated";
  const link = join(agentSkills(context, scope, "claude"), state.skill.id);
  const lacksLink = state.lock.links?.includes("claude") && !lstatSync(link, { throwIfNoEntry: false });
  return lacksLink ? "unlinked" : "intact";
}

/** Whether the files were edited locally: they match neither the pin nor any installed version. */
export function hasLocalEdits({ present, content, lock, versions }: SkillState): boolean {
  const wasInstalled = versions.some(
    ({ author, details }) => author === "install" && details.content === content,
  );
  return present && content !== lock?.digest && !wasInstalled;
}
