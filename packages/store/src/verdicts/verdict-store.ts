/** What is known of a verdict without reading its report. */
export interface VerdictEntry {
  id: string;
  /** The skill, wherever its project is moved. */
  subject: string;
  /** A hash of the skill's files, baseline and cases that the verdict holds for. */
  digest: string;
  /** A hash of the skill, baseline, suite, model and server. Verdicts that share it are attempts at one thing. */
  question: string;
  /** A hash of the rest of what a run depends on, such as the grader and the sandbox. */
  setup: string;
  recommendation: "promote" | "revert" | "review";
  createdAt: string;
}

/** Keeps verdicts and their runs, both as plain JSON. Runs are saved first, so that a stopped verification can go on. */
export interface VerdictStore<Report, Run, Detail, Improvement = unknown, Start = unknown> {
  /** Adds a verdict, in place of any with its id. */
  put(entry: VerdictEntry, report: Report): void;
  /** Every entry, the newest first. */
  entries(): VerdictEntry[];
  report(id: string): Report | undefined;
  /** Saves a run of verdict `id`, in place of any with the same `key`. */
  putRun(id: string, key: string, run: Run, detail: Detail): void;
  runs(id: string): Run[];
  detail(id: string, key: string): Detail | undefined;
  /** Notes that verdict `id` is being measured, in place of any earlier note of that. */
  putStart(id: string, subject: string, start: Start): void;
  /** A skill's notes that have no verdict yet, the oldest first. */
  starts(subject: string): Start[];
  /** Saves how far an attempt to improve a skill has come, in place of any with its id. */
  putImprovement(id: string, subject: string, improvement: Improvement): void;
  /** The attempts to improve a skill, the oldest first. */
  improvements(subject: string): Improvement[];
}
