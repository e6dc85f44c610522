import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { MetierError } from "@metier/core";
import { contentDigest, maskData } from "@metier/skills";
import type { FileWrite } from "@metier/store";
import { isOrphan, openEvidence, problemOf } from "../evidence/folder.ts";
import {
  type Evidence,
  formatEvidence,
  listedStatus,
  NO_EVIDENCE,
  type RecordedVerdict,
  withContent,
  withVerdict,
} from "../evidence/format.ts";
import type { Folders } from "../folders/folders.ts";
import { placeAt, readState, type SkillState } from "../history/state.ts";
import { promotedContents } from "../history/status-rules.ts";
import type { History } from "../storage/history.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { Intent } from "./intent.ts";

/** What a skill's evidence file needs for an intent. Throws for a file that may hold what this Metier cannot read. */
export function evidenceWrites(
  folders: Folders,
  { state, files, removed, status, verdict }: Intent,
): FileWrite[] {
  if (removed) return writesOf(folders, state, null);
  const writes = writesOf(
    folders,
    state,
    withContent(evidenceOf(state, verdict), contentDigest(files), status),
  );
  // What a person makes of a half-written trial is a trial still.
  return writes.map((write) => ({ ...write, staysWithEdits: status === "trial" }));
}

/** What a skill's evidence file needs to give the status of what is on disk, and to hold one more verdict. */
export function statusWrites(folders: Folders, state: SkillState, verdict?: RecordedVerdict): FileWrite[] {
  return writesOf(folders, state, evidenceOf(state, verdict));
}

/** Files for the trials that version 0.1 recorded in history alone, but for those that are `changing`. */
export async function earlierTrialWrites(
  context: StorageContext,
  history: History,
  changing: readonly string[],
): Promise<FileWrite[]> {
  const evidence = openEvidence(context);
  const writes: FileWrite[] = [];
  for (const [location, versions] of await history.scan()) {
    const head = versions.findLast(({ details }) => !details.evidenceAt);
    if (head?.status !== "trial" || head.details.removed || changing.includes(head.key)) continue;
    const skill = placeAt(location, head);
    if (!evidence.fileFor(skill) || evidence.find(skill)) continue;
    const state = await readState(context, history, skill);
    if (state.present && state.status === "trial" && !state.evidence)
      writes.push(...statusWrites(context, state));
  }
  return writes;
}

/** What is on disk may be an edit by hand, and its baseline older than the file; the next clone must know of both. */
function evidenceOf(state: SkillState, verdict: RecordedVerdict | undefined): Evidence {
  let evidence = state.evidence ?? NO_EVIDENCE;
  const [baseline] = state.evidence || state.status === "promoted" ? [] : promotedContents(state, state);
  if (baseline) evidence = withContent(evidence, baseline, "promoted");
  // A conflict makes any content a trial for now, which is no reason to forget that it was promoted.
  const status = listedStatus(evidence, state.content) ?? state.status;
  if (state.present) evidence = withContent(evidence, state.content, status);
  return verdict ? withVerdict(evidence, maskData(verdict)) : evidence;
}

function writesOf(
  folders: Folders,
  { skill, evidence: file }: SkillState,
  evidence: Evidence | null,
): FileWrite[] {
  const place = openEvidence(folders).fileFor(skill);
  if (!place) return [];
  const problem = file && file.fault !== "conflict" && problemOf(file);
  if (problem) throw new MetierError(problem.code, `${problem.path}: ${problem.message}`);
  const hasMoved = file && file.path !== place.path && isOrphan(folders, file);
  const leftBehind = hasMoved ? [{ path: file.path, content: null }] : [];
  const before = existsSync(place.path) ? readFileSync(place.path, "utf8").replaceAll("\r\n", "\n") : null;
  const text = evidence && formatEvidence({ ...evidence, skill: place.skill, id: skill.id });
  if (text === before) return leftBehind;
  const content = text === null ? null : { bytes: Buffer.from(text), executable: false };
  return [...leftBehind, { path: place.path, content, pruneTo: content ? undefined : dirname(place.path) }];
}
