import type { Preview } from "@metier/core";
import type { Finding, SkillStatus } from "@metier/skills";
import type { ChangeResult } from "../apply/apply.ts";
import type { Change, SkillEdit } from "../apply/intent.ts";
import type { FileChange } from "../history/diff.ts";

/** Who makes a change, and what its plan says beside what it does. */
export interface Proposal extends Change {
  /** The digests whose blocks a person accepts. */
  accept?: readonly string[];
  /** The preview's first line, and the text under it. */
  summary?: string;
  notes?: readonly string[];
}

/** Edits that land together or not at all. */
export interface ChangeRequest extends Proposal {
  action: "write" | "install" | "update" | "sync" | "remove";
  edits: readonly SkillEdit[];
}

/** What a plan would do to one skill. */
export interface PlannedSkill {
  id: string;
  path: string;
  /** Where the files really go, if a link leads there. */
  target?: string;
  status: SkillStatus;
  removed: boolean;
  unchanged: boolean;
  /** Of what the gate read: the value that accepts its block. */
  digest: string;
  findings: Finding[];
  blocked: boolean;
  files: FileChange[];
}

/** A change that has passed through the gate and waits for approval. All but `apply` is plain JSON. */
export interface ChangePlan {
  preview: Preview;
  skills: PlannedSkill[];
  findings: Finding[];
  blocked: boolean;
  /** Of the first blocked skill, else of the first. */
  digest: string;
  unchanged: boolean;
  /** Does exactly what the preview shows, or throws and changes nothing: `blocked`, `stale-plan`, `disk-full`, `read-only`. */
  apply(signal?: AbortSignal): Promise<ChangeResult>;
}
