/** A test that needs no model. Text checks read the answer, or `file` in the workspace. */
export type Check =
  | { contains: string; file?: string; required?: boolean }
  | { notContains: string; file?: string; required?: boolean }
  | { matches: string; flags?: string; negated?: boolean; file?: string; required?: boolean }
  | { command: string; required?: boolean };

/** Whether a run must load the skill, or must leave it unloaded. */
export interface LoadCheck {
  expected: boolean;
  /** The assertion that said so, if it was one. */
  sentence?: string;
  required?: boolean;
}

/** A file that a case starts with. `path` is its place in the workspace. */
export interface InputFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

/** One task, and what a good result looks like. A run passes when every check and assertion holds. */
export interface EvalCase {
  id: string;
  prompt: string;
  /** Background for the grader. */
  expectedOutput?: string;
  /** Sentences that a model grades. */
  assertions: string[];
  /** Those of the assertions whose failure makes a run's score 0. */
  requiredAssertions?: string[];
  checks: Check[];
  load?: LoadCheck;
  /** Scripts of the skill that must be run. */
  scripts?: string[];
  files: InputFile[];
  workspace: "empty" | "repo";
  /** Set on regression cases, which guard what the change is not about. */
  category?: string;
  modelWritten: boolean;
}

/** The cases of one eval file, and what a person should know of how it was read. */
export interface Suite {
  cases: EvalCase[];
  /** Cases that lack an input file or anything to grade, or are of a kind that cannot run. Absent if there are none. */
  skipped?: { id: string; reason: string; category?: string }[];
  warnings: string[];
}
