import { isUtf8 } from "node:buffer";
import { MetierError } from "@metier/core";
import {
  type Author,
  type ChangeAction,
  type Scope,
  type SkillStatus,
  type SkillVersion,
  skillDigest,
  type VerdictMark,
} from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { baselineIn, withBaseline } from "../history/baseline.ts";
import { diffTrees, type FileChange } from "../history/diff.ts";
import { readVersion, type SkillState, snapshotOf } from "../history/state.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { ChangeContext } from "./context.ts";

/** One entry of a skill's timeline. */
export interface VersionInfo {
  version: number;
  parent: number | null;
  status: SkillStatus;
  author: Author;
  action: ChangeAction;
  digest: string;
  createdAt: string;
  /** There was no skill at this point. */
  removed: boolean;
  /** The version that a revert brought back. */
  restored?: number;
  /** On a promotion: the skill's verdict at that time, or null. */
  evidence?: VerdictMark | null;
  source?: string;
  commit?: string;
  /** A person accepted the gate's block on this digest. */
  accepted?: string;
}

/** A skill's versions, oldest first, and whether the disk differs from the latest. */
export interface SkillHistory {
  id: string;
  path: string;
  scope: Scope;
  present: boolean;
  status: SkillStatus;
  /** The disk differs from the latest version. It becomes one at the next load or change. */
  unrecorded: boolean;
  verdict?: VerdictMark;
  versions: VersionInfo[];
}

/** Two states of a skill. Version 0 is nothing, and null is the disk. */
export interface SkillDiff {
  id: string;
  path: string;
  from: number;
  to: number | null;
  files: FileChange[];
}

/** A skill's own files. One that is not UTF-8 text has no `text`. */
export interface SkillContents {
  digest: string;
  files: { path: string; size: number; executable: boolean; text?: string }[];
}

export function historyOf(state: SkillState, verdict: VerdictMark | undefined): SkillHistory {
  const { skill, present, status, versions } = state;
  return {
    id: skill.id,
    path: skill.path,
    scope: skill.scope,
    present,
    status,
    unrecorded: snapshotOf(state) !== undefined,
    verdict,
    versions: versions.map(({ version, parent, status, author, createdAt, details }) => {
      const { action, digest, removed, restored, evidence, accepted, lock } = details;
      const origin = { source: lock?.source, commit: lock?.commit };
      return {
        version,
        parent,
        status,
        author,
        action,
        digest,
        createdAt,
        removed,
        restored,
        evidence,
        accepted,
        ...origin,
      };
    }),
  };
}

/** With no `from`, the disk is compared with its baseline, or else its last different state; a version with its parent. */
export async function diffOf(
  context: ChangeContext,
  seen: SkillState,
  range: { from?: number; to?: number },
): Promise<SkillDiff> {
  const state = (range.from ?? range.to) === undefined ? await withBaseline(context, seen) : seen;
  const { skill, versions, digest } = state;
  const earlier = baselineIn(state) ?? versions.findLast(({ details }) => details.digest !== digest);
  const { to, from = to === undefined ? (earlier?.version ?? 0) : Math.max(0, to - 1) } = range;
  const after = await filesAt(context, state, to);
  return {
    id: skill.id,
    path: skill.path,
    from,
    to: to ?? null,
    files: diffTrees(await filesAt(context, state, from), after),
  };
}

export async function contentsOf(
  context: StorageContext,
  state: SkillState,
  version?: number,
): Promise<SkillContents> {
  const files = await filesAt(context, state, version);
  return {
    digest: skillDigest(files),
    files: files.map(({ path, bytes, executable }) => {
      const text = isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(bytes).toString() : undefined;
      return { path, size: bytes.length, executable, text };
    }),
  };
}

export function versionOf({ skill, versions }: SkillState, number: number): SkillVersion {
  const found = versions.find(({ version }) => version === number);
  if (found) return found;
  const choices = versions.length > 0 ? `Its latest is ${versions.length}.` : "It has none yet.";
  throw new MetierError("unknown-version", `${skill.id} has no version ${number}. ${choices}`);
}

async function filesAt(context: StorageContext, state: SkillState, version?: number): Promise<TreeFile[]> {
  if (version === undefined) return state.files;
  return version === 0 ? [] : readVersion(context, versionOf(state, version));
}
