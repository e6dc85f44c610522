import { basename } from "node:path";
import { MetierError } from "@metier/core";
import {
  type Author,
  type ChangeAction,
  contentDigest,
  evalDigests,
  type Finding,
  isEval,
  keepUsersEvals,
  type LockEntry,
  type SkillStatus,
  type VersionDetails,
} from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { RecordedVerdict } from "../evidence/format.ts";
import type { SkillPlace } from "../folders/places.ts";
import { placeOf, type SkillState, statusFor } from "../history/state.ts";

/** Who changes the library, and how. */
export interface Change {
  action: ChangeAction;
  author: Author;
}

/** What one skill should become. */
export interface SkillEdit {
  /** The place as the caller read it. Applying fails if that is no longer how it is. */
  state: SkillState;
  /** All of its own files; null removes it. */
  files: readonly TreeFile[] | null;
  /** The problems found while reading `files`. */
  problems?: Finding[];
  /** Its entry in the lock file, which is otherwise left as it is. */
  lock?: Omit<LockEntry, "digest" | "accepted">;
}

/** One skill's state before and after a change. Every change is a list of these. */
export interface Intent {
  state: SkillState;
  skill: SkillPlace;
  /** Every own file afterwards. A removal may leave the user's evals behind. */
  files: readonly TreeFile[];
  removed: boolean;
  status: SkillStatus;
  lock?: LockEntry;
  /** What the gate reads: the files that the change brings. */
  offered: { files: TreeFile[]; problems?: Finding[] };
  /** What the diff is against, if not the disk. */
  against?: readonly TreeFile[];
  /** What a promotion rests on, for the evidence file. */
  verdict?: RecordedVerdict;
  details?: Pick<VersionDetails, "restored" | "evidence" | "suppliedEvals" | "accepted">;
}

/** Turns an edit into an intent. Its author decides which eval files are kept, and the new status. */
export function intentOf({ action, author }: Change, edit: SkillEdit): Intent {
  const { state } = edit;
  if (!edit.files) return removalOf(state, leftBehind(author, state));

  const skill = placeOf(state.skill, edit.files);
  if (!skill)
    throw new MetierError("bad-skill", `${state.skill.id} needs its ${basename(state.skill.path)}.`);
  const isWrite = action === "write";
  const mayTouchEvals = !isWrite || author === "user";
  const offered = edit.files.filter((file) => mayTouchEvals || !isEval(file));
  const untouched = mayTouchEvals ? [] : state.files.filter(isEval);
  const content = contentDigest(offered);
  const isHandEdit = isWrite && author === "user";
  const ifUnknown = !isHandEdit ? "trial" : state.present ? state.status : "promoted";
  return {
    state,
    skill,
    files: isWrite ? [...offered, ...untouched] : keepUsersEvals(offered, state),
    removed: false,
    status: statusFor(state, content) ?? ifUnknown,
    lock: edit.lock ? { ...edit.lock, digest: content, accepted: undefined } : state.lock,
    offered: { files: offered, problems: edit.problems },
    details: isWrite ? {} : { suppliedEvals: evalDigests(offered) },
  };
}

/** The intent that removes a skill, and keeps only the files in `left`. */
export function removalOf(state: SkillState, left: readonly TreeFile[]): Intent {
  const files = state.present ? left : state.files;
  return { state, skill: state.skill, files, removed: true, status: state.status, offered: { files: [] } };
}

/** A person's removal deletes every file. The ledger's has no approval, so it deletes only the file that it wrote. */
function leftBehind(author: Author, state: SkillState): TreeFile[] {
  if (author === "ledger") return state.files.filter(({ path }) => path !== basename(state.skill.path));
  return author === "user" ? [] : keepUsersEvals([], state);
}

/** `files` with these texts in place, or deleted where null. A file keeps its run bit. */
export function withFiles(files: readonly TreeFile[], texts: Record<string, string | null>): TreeFile[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const [path, text] of Object.entries(texts)) {
    if (text === null) byPath.delete(path);
    else
      byPath.set(path, { path, bytes: Buffer.from(text), executable: byPath.get(path)?.executable ?? false });
  }
  return [...byPath.values()];
}

export function stalePlan({ skill }: SkillState): MetierError {
  return new MetierError(
    "stale-plan",
    `${skill.id} changed meanwhile, so nothing was written. Look at it again.`,
  );
}
