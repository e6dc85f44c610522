import { basename, dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import {
  contentDigest,
  type Finding,
  knownStatus,
  type LockEntry,
  readSkillFiles,
  type SkillStatus,
  type SkillVersion,
  skillDigest,
  type VersionDetails,
  type VersionSummary,
} from "@metier/skills";
import { type Draft, isSameTree, manifestOf, readTree, type TreeFile } from "@metier/versioning";
import { type EvidenceFile, openEvidence } from "../evidence/folder.ts";
import { currentContent, listedStatus } from "../evidence/format.ts";
import { folderIdOf } from "../folders/identity.ts";
import type { SkillPlace } from "../folders/places.ts";
import { branchOf } from "../git/repository.ts";
import type { History } from "../storage/history.ts";
import type { StorageContext } from "../storage/storage.ts";
import { isSameEntry } from "./lock-file.ts";
import { pinAt } from "./pins.ts";
import { currentStatus } from "./status.ts";

/** A place as the disk, history, the lock file and the evidence file had it at one moment. */
export interface SkillState {
  skill: SkillPlace;
  /** The key that its versions are stored under. */
  key: string;
  /** Whether the skill's Markdown file is there. Other files may be, without it. */
  present: boolean;
  files: TreeFile[];
  problems: Finding[];
  digest: string;
  /** The digest without `evals/`. */
  content: string;
  status: SkillStatus;
  versions: SkillVersion[];
  lock?: LockEntry;
  evidence?: EvidenceFile;
  /** The project's folder and branch, for a skill in it. */
  folderId?: string;
  branch?: string;
}

/** A skill as it is now, never in the middle of a change. It records nothing, and throws where no history is kept. */
export async function inspectSkill(
  context: StorageContext,
  skill: SkillPlace,
  signal?: AbortSignal,
): Promise<SkillState> {
  if (!context.storage.keepsHistory)
    throw new MetierError(
      "no-history",
      "This runtime keeps no versions. Give it `storage.versions` to change skills.",
    );
  return context.storage.withLock((history) => readState(context, history, skill), signal);
}

/** The files of one of a skill's versions. */
export async function readVersion({ storage }: StorageContext, version: SkillVersion): Promise<TreeFile[]> {
  const history = await storage.readHistory();
  if (!history) throw new MetierError("no-history", "History has been deleted meanwhile.");
  return readTree(history.storage, version);
}

/** Outside the storage's lock, it may see another change half made. */
export async function readState(
  context: StorageContext,
  history: History,
  skill: SkillPlace,
): Promise<SkillState> {
  const pin = pinAt(context, skill);
  const place = pin?.place ?? skill;
  const { files, problems } = readSkillFiles(place);
  const found = placeOf(place, files);
  const key = history.keyOf(place);
  const versions = await history.read(key);
  const content = contentDigest(files);
  const evidenceFolder = openEvidence(context);
  const known = {
    versions,
    evidence: evidenceFolder.find(place, found && (() => content)),
    ...(evidenceFolder.fileFor(place) && {
      folderId: folderIdOf(context),
      branch: branchOf(context.projectRoot),
    }),
  };
  return {
    ...known,
    skill: found ?? place,
    key,
    present: found !== undefined,
    files,
    problems: found ? problems : problems.filter(({ severity }) => severity === "block"),
    digest: skillDigest(files),
    content,
    status: found
      ? await currentStatus(context, known, () => content)
      : (versions.at(-1)?.status ?? "promoted"),
    lock: pin?.entry,
  };
}

/** The status with which a change would bring this content back, if it was ever given one, on any branch. */
export function statusFor(state: SkillState, content: string): SkillStatus | undefined {
  if (state.present && content === state.content) return state.status;
  return listedStatus(state.evidence, content) ?? knownStatus(state.versions, content);
}

/** The place, with its Markdown file's name in the letter case of these files. Undefined if they lack that file. */
export function placeOf(
  { id, path, scope, shape, plugin }: SkillPlace,
  files: readonly TreeFile[],
): SkillPlace | undefined {
  const name = basename(path);
  const main =
    files.find((file) => file.path === name) ??
    files.find((file) => file.path.toLowerCase() === name.toLowerCase());
  return main && { id, path: join(dirname(path), main.path), scope, shape, ...(plugin && { plugin }) };
}

/** The place that a version describes. */
export function placeAt(
  location: string,
  { details: { id, scope, shape, file } }: VersionSummary,
): SkillPlace {
  return { id, scope, shape, path: shape === "card" ? location : join(location, file) };
}

/** A new version, by the user, for the files on disk. None if they equal the latest version. */
export function snapshotOf(state: SkillState): Draft<VersionDetails> | undefined {
  const { skill, key, present, files, status, versions, lock, evidence, folderId, branch } = state;
  const head = versions.at(-1);
  const isRecorded = head
    ? isSameTree(head.manifest, manifestOf(files)) && (!present || isSameEntry(head.details.lock, lock))
    : files.length === 0;
  if (isRecorded) return undefined;
  const where = { folderId, branch, evidenceAt: evidence && currentContent(evidence) };
  const details = { ...detailsOf(skill, files, !present), action: "edit", lock, ...where } as const;
  return { key, parent: head?.version ?? null, author: "user", status, details, files };
}

/** The details that follow from a version's files alone. */
export function detailsOf(
  { id, path, scope, shape }: SkillPlace,
  files: readonly TreeFile[],
  removed: boolean,
): Omit<VersionDetails, "action"> {
  const [digest, content] = [skillDigest(files), contentDigest(files)];
  return { v: 1, id, scope, shape, file: basename(path), digest, content, removed };
}
