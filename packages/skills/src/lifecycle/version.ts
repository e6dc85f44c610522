import type { Version } from "@metier/versioning";
import type { Skill } from "../skill.ts";

/** A trial is live, and marked as unproven until a person promotes it. */
export type SkillStatus = "trial" | "promoted";

/** Who made a version. */
export type Author = "user" | "agent" | "install" | "ledger";

/** What made a version. An `edit` was found on disk; every other came through a plan. */
export type ChangeAction = "edit" | "write" | "install" | "update" | "sync" | "promote" | "revert" | "remove";

/** Where an installed skill came from, as the lock file has it. */
export interface LockEntry {
  source: string;
  ref?: string;
  subpath?: string;
  commit?: string;
  /** Where it is in the skills folder, if its id does not say: a member may sit deeper. */
  folder?: string;
  /** Of the skill's files outside `evals/`. */
  digest: string;
  /** The digest whose block a person accepted. */
  accepted?: string;
  /** The agents whose skills folders link to this skill. */
  links?: string[];
}

/** A verdict in brief. It is stale once the skill, its family, its baseline, its cases or a regression suite has changed. */
export interface VerdictMark {
  verdictId: string;
  recommendation: "promote" | "revert" | "review";
  createdAt: string;
  stale: boolean;
  /** The model that it was measured on, if anything was run. */
  model?: string;
  /** What it rests on: runs' scores or, before Metier had those, whole passes. */
  rule?: "score" | "pass-rate";
  /** It is from the project's evidence file, and was not measured on this machine. */
  recorded?: true;
}

/** What history keeps of a skill beside its files. */
export interface VersionDetails extends Pick<Skill, "id" | "scope" | "shape"> {
  v: 1;
  action: ChangeAction;
  /** The name of the skill's Markdown file. */
  file: string;
  digest: string;
  /** The digest without `evals/`. Status belongs to this, so that adding a case changes no status. */
  content: string;
  /** There is no skill here. The manifest holds whatever was left in its folder. */
  removed: boolean;
  /** The id of the plan that made this version. Crash recovery looks for it to tell that the plan finished. */
  change?: string;
  lock?: LockEntry;
  accepted?: string;
  /** The version that a revert brought back. */
  restored?: number;
  /** On a promotion; null if nothing had been verified. */
  evidence?: VerdictMark | null;
  /** The digests of the files in `evals/` that the source brought. Any others are the user's. */
  suppliedEvals?: string[];
  /** Where the skill's link pointed, if a removal only unlinked it. */
  unlinked?: string;
  /** The folder and branch that a project's skill was in, since clones and worktrees share one history. */
  folderId?: string;
  branch?: string;
  /** The content that was current in the skill's evidence file, if it had one. */
  evidenceAt?: string;
}

/** One state of a skill. A removal has the status of what it removed. */
export interface SkillVersion extends Version<VersionDetails> {
  author: Author;
  status: SkillStatus;
}

/** A version without its manifest, which is all that status rules need. Lists of them are oldest first. */
export type VersionSummary = Omit<SkillVersion, "manifest">;

/** Whether a stored version is a skill's, in the format that this release writes. */
export function isSkillVersion<Stored extends Omit<Version, "manifest">>(
  version: Stored,
): version is Stored & VersionSummary {
  const { details } = version;
  return typeof details === "object" && details !== null && "v" in details && details.v === 1;
}
