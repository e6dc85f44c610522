import { randomUUID } from "node:crypto";
import { contentDigest, type Scope, type SkillStatus, type VersionDetails } from "@metier/skills";
import { writeJournalled } from "@metier/store";
import { appendVersions, type Draft, manifestOf } from "@metier/versioning";
import { openEvidence } from "../evidence/folder.ts";
import type { Folders } from "../folders/folders.ts";
import { realPath } from "../folders/places.ts";
import { differing } from "../history/diff.ts";
import { isSameEntry } from "../history/lock-file.ts";
import { detailsOf, readState, type SkillState, snapshotOf } from "../history/state.ts";
import type { History } from "../storage/history.ts";
import type { StorageContext } from "../storage/storage.ts";
import { earlierTrialWrites, evidenceWrites } from "./evidence-writes.ts";
import { linkWrites, lockWrites } from "./install-writes.ts";
import { type Change, type Intent, stalePlan } from "./intent.ts";
import { skillWrites, unlinkedBy } from "./skill-writes.ts";

/** Each skill's latest version after a change; 0 if it has none. */
export interface ChangeResult {
  skills: {
    id: string;
    path: string;
    scope: Scope;
    version: number;
    status: SkillStatus;
    removed: boolean;
    digest: string;
  }[];
}

/** An intent, with the real path that its preview showed. */
export type Approved = Intent & { target: string };

/** Whether applying an intent would leave the disk and the skill's status as they are. */
export function isUnchanged(folders: Folders, intent: Intent): boolean {
  const { state, files, status, lock } = intent;
  const isSame =
    status === state.status && isSameEntry(state.lock, lock) && differing(state.files, files).length === 0;
  return isSame && state.evidence?.fault !== "conflict" && linkWrites(folders, intent).length === 0;
}

/** Throws if the files cannot be written, so that nobody is asked to approve them. A stale plan is not checked. */
export async function requireWritable(context: StorageContext, intent: Approved): Promise<void> {
  manifestOf(intent.files);
  evidenceWrites(context, intent);
  try {
    skillWrites(intent);
  } catch {
    // The obstacle may be another process's unfinished change. Only a read under the lock can tell.
    await context.storage.withLock(async (history) => {
      if (isAsSeen(intent, await readState(context, history, intent.state.skill))) skillWrites(intent);
    });
  }
}

/** Applies an approved plan. Under one lock: check, snapshot, journal, write, record. */
export function applyIntents(
  context: StorageContext,
  change: Change,
  approved: readonly Approved[],
  signal?: AbortSignal,
): Promise<ChangeResult> {
  const work = async (history: History): Promise<ChangeResult> => {
    const intents: Intent[] = [];
    for (const intent of approved) {
      const state = await readState(context, history, intent.state.skill);
      if (!isAsSeen(intent, state)) throw stalePlan(state);
      intents.push({ ...intent, state });
    }
    const changing = intents.filter((intent) => !isUnchanged(context, intent));
    const recorded = await writeAndRecord(context, history, change, changing);
    const skills = intents.map(({ state, skill: { id, path, scope }, status, removed }) => {
      const head = recorded.find(({ key }) => key === state.key) ?? state.versions.at(-1);
      return {
        id,
        path,
        scope,
        version: head?.version ?? 0,
        status,
        removed,
        digest: head?.details.digest ?? state.digest,
      };
    });
    return { skills };
  };
  return context.storage.withLock(work, signal);
}

function isAsSeen({ state: seen, skill, target }: Approved, state: SkillState): boolean {
  return (
    differing(seen.files, state.files).length === 0 &&
    isSameEntry(seen.lock, state.lock) &&
    (!state.present || seen.status === state.status) &&
    realPath(skill.path) === target
  );
}

async function writeAndRecord(
  context: StorageContext,
  history: History,
  change: Change,
  intents: readonly Intent[],
): Promise<{ key: string; version: number; details: VersionDetails }[]> {
  const { storage, markFor } = history;
  const keys = intents.map(({ state }) => state.key);
  const [key] = keys;
  if (key === undefined) return [];
  const changeId = randomUUID();
  const folderId = intents.find(({ state }) => state.folderId)?.state.folderId;
  const evidence = openEvidence(context);
  const isShared = ({ skill }: Intent) => evidence.fileFor(skill) !== undefined;
  const writes = [
    ...intents.flatMap((intent) => evidenceWrites(context, intent)),
    ...(intents.some(isShared) ? await earlierTrialWrites(context, history, keys) : []),
    ...intents.flatMap((intent) => [...skillWrites(intent), ...linkWrites(context, intent)]),
    ...lockWrites(context, intents),
  ];
  if (writes.length > 0) writes.push(...markFor(keys));

  const snapshots = await appendVersions(
    storage,
    intents.flatMap(({ state }) => snapshotOf(state) ?? []),
  );
  const drafts = intents.map((intent) => {
    const head = snapshots.find(({ key }) => key === intent.state.key) ?? intent.state.versions.at(-1);
    const evidenceAt = isShared(intent) && !intent.removed ? contentDigest(intent.files) : undefined;
    return draftOf(intent, change, { change: changeId, evidenceAt }, head?.version ?? null);
  });
  const folder = context.storage.journalFolder(changeId);
  const project = folderId ? { path: context.projectRoot, folder: folderId } : undefined;
  return writeJournalled({ folder, receipt: { key, change: changeId, project }, writes }, () =>
    appendVersions(storage, drafts),
  );
}

function draftOf(
  intent: Intent,
  { action, author }: Change,
  marks: Pick<VersionDetails, "change" | "evidenceAt">,
  parent: number | null,
): Draft<VersionDetails> {
  const { state, skill, removed, status, lock } = intent;
  const unlinked = unlinkedBy(intent);
  const files = unlinked === undefined ? intent.files : [];
  const details = {
    ...detailsOf(skill, files, removed),
    ...intent.details,
    ...marks,
    action,
    folderId: state.folderId,
    branch: state.branch,
    lock,
    unlinked,
  };
  return { key: state.key, parent, author, status, details, files };
}
