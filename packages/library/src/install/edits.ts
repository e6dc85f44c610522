import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { MetierError } from "@metier/core";
import { contentDigest, isEval, isWithin, keepUsersEvals, skillDigest } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { SkillEdit } from "../apply/intent.ts";
import type { Folders } from "../folders/folders.ts";
import type { OwnScope, SkillPlace } from "../folders/places.ts";
import { agentSkills, installedPlace, realPath, shownPath } from "../folders/places.ts";
import type { SkillState } from "../history/state.ts";
import { inspectSkill } from "../history/state.ts";
import { printable } from "../printable.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { SourceSkill } from "./contents.ts";
import { hasLocalEdits } from "./drift.ts";
import type { Family } from "./family.ts";
import { normalised } from "./normalise.ts";
import { portable } from "./source.ts";
import type { Step } from "./steps.ts";
import type { Origin } from "./types.ts";

/** A source's skill, to be put at `place` with its members. */
export interface InstallTarget {
  skill: SourceSkill;
  origin: Origin;
  place: SkillPlace;
  scope: OwnScope;
  /** What the lock file has there now. */
  family?: Family;
  link?: "claude";
  force?: boolean;
  /** Leaves a skill whose source has not changed as it is, pin and all, and brings back no member that was removed. */
  isUpdate?: boolean;
}

interface Part {
  skill: SourceSkill;
  state: SkillState;
  files: TreeFile[];
}

/** The edits that land a skill and its members, and take away members that it no longer has. Throws rather than overwrite. */
export async function planTarget(context: StorageContext, target: InstallTarget): Promise<Step> {
  const { place, family, force, isUpdate } = target;
  requireApart(target);
  const notes: string[] = [];
  const parts = await partsOf(context, target, notes);
  const gone: SkillState[] = [];
  for (const member of family?.members ?? [])
    if (!parts.some(({ state }) => dirname(state.skill.path) === dirname(member.place.path)))
      gone.push(await inspectSkill(context, member.place));

  const isDue = (part: Part) => !isUpdate || isNew(part) || (force && hasLocalEdits(part.state));
  if (gone.length === 0 && !parts.some(isDue)) return { id: place.id, edits: [], notes: [] };
  const overwritten = parts.filter((part) => !isInPlace(part));
  const lost = [...overwritten.map(({ state }) => state), ...gone].filter((state) =>
    holdsOthersWork(context, target, state),
  );
  if (lost[0] && !force) throw refusal(context, lost[0]);
  for (const { skill } of lost) notes.push(`What is now in ${skill.id} is replaced. History keeps it.`);

  // Removals go first: a member that has moved keeps its id, and the later edit's lock entry is the one that stays.
  const removals = gone.map((state): SkillEdit => ({ state, files: null }));
  return {
    id: place.id,
    edits: [...removals, ...parts.map((part) => editOf(context, target, part))],
    notes,
  };
}

/** A skill that lands inside its own source would be read back at each update. */
function requireApart({ skill, origin, place }: InstallTarget): void {
  if (!isAbsolute(origin.source) || origin.ref) return;
  if (!isWithin(realPath(dirname(place.path)), realPath(join(origin.source, skill.subpath)))) return;
  throw new MetierError(
    "own-source",
    `${place.id} would land inside its own source. Install it from another project or with --global, or name a commit, as in .#HEAD`,
  );
}

async function partsOf(context: StorageContext, target: InstallTarget, notes: string[]): Promise<Part[]> {
  const parts = new Map<string, Part>();
  async function add(skill: SourceSkill, id: string, folder: string): Promise<void> {
    if (parts.has(id))
      return void notes.push(`${printable(skill.subpath)} is left out: another member is ${id}.`);
    const state = await inspectSkill(context, installedPlace(context, id, target.scope, folder));
    if (target.isUpdate && !state.lock && !state.present && state.versions.at(-1)?.author === "user") return;
    parts.set(id, { skill, state, files: normalised(skill, basename(id)) });
    for (const member of skill.members)
      await add(member, `${id}/${member.name}`, `${folder}/${member.folder}`);
  }
  await add(target.skill, target.place.id, folderOf(context, target.scope, target.place));
  return [...parts.values()];
}

function editOf(context: Folders, target: InstallTarget, { skill, state, files }: Part): SkillEdit {
  const { origin, scope, link, place } = target;
  const { id } = state.skill;
  const folder = folderOf(context, scope, state.skill);
  const kept = state.lock?.links;
  const lock = {
    ...state.lock,
    source: portable(context, scope, origin.source),
    ref: origin.ref,
    commit: origin.commit,
    subpath: skill.subpath || undefined,
    folder: folder === id ? undefined : folder,
    links: link && id === place.id ? [...new Set([...(kept ?? []), link])] : kept,
  };
  return { state, files, problems: skill.problems, lock };
}

/** Whether the disk holds the source's skill already: as it would land, or as another tool copied it. */
function isInPlace({ skill, state, files }: Part): boolean {
  return [files, skill.bareFiles ?? skill.files].some((each) => contentDigest(each) === state.content);
}

/** Whether the source differs from the pin, in content or in the eval cases and run bits that no digest covers. */
function isNew({ state, files }: Part): boolean {
  if (!state.present || contentDigest(files) !== state.lock?.digest) return true;
  if (hasLocalEdits(state)) return false;
  const runnable = (tree: readonly TreeFile[]) =>
    tree
      .flatMap(({ path, executable }) => (executable ? path : []))
      .sort()
      .join("\0");
  const after = keepUsersEvals(files, state);
  return skillDigest(after) !== state.digest || runnable(after) !== runnable(state.files);
}

function holdsOthersWork(
  context: Folders,
  { origin, scope, isUpdate }: InstallTarget,
  state: SkillState,
): boolean {
  const isFromElsewhere = state.lock?.source !== portable(context, scope, origin.source);
  // A folder with no SKILL.md may still be someone's, such as a domain.
  const isOccupied = state.files.some((file) => !isEval(file));
  return hasLocalEdits(state) || (isOccupied && isFromElsewhere && !(isUpdate && state.lock));
}

function refusal(context: Folders, state: SkillState): MetierError {
  const remedy = "Pass --force to replace it; history keeps what is there.";
  const { skill, lock, versions } = state;
  if (lock && hasLocalEdits(state)) {
    const pinned = versions.findLast(({ details }) => details.content === lock.digest);
    const see = pinned ? ` (see \`metier skill diff ${skill.id} --from ${pinned.version}\`)` : "";
    return new MetierError(
      "local-edits",
      `${skill.id} has local edits${see}, so it is left alone. ${remedy}`,
    );
  }
  const path = shownPath(context, dirname(skill.path));
  return new MetierError(
    "name-taken",
    `${path} already holds files that are not from this source. ${remedy}`,
  );
}

function folderOf(context: Folders, scope: OwnScope, { path }: SkillPlace): string {
  return relative(agentSkills(context, scope, "agents"), dirname(path));
}
