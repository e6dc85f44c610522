import type { Preview } from "@metier/core";
import type { Finding, SkillStatus } from "@metier/skills";
import type { ChangeResult } from "../apply/apply.ts";
import type { Change, SkillEdit } from "../apply/intent.ts";
import type { FileChange } from "../history/diff.ts";

/** A change's author, and the text of its preview. */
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
  /** The digest of the files that the gate scanned. Pass it in `accept` to accept a block. */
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
  /** Taken from the first blocked skill, or else from the first skill. */
  digest: string;
  unchanged: boolean;
  /** Does exactly what the preview shows, or throws and changes nothing: `blocked`, `stale-plan`, `disk-full`, `read-only`. */
  apply(signal?: AbortSignal): Promise<ChangeResult>;
}
