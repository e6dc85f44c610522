import type { RunResult } from "@metier/evals";
import { maskData } from "@metier/skills";

/** A run as it may be stored and shown. Its case's id is what finds it again, so that stays whatever it looks like. */
export function maskRun<Run extends RunResult>(run: Run): Run {
  return { ...maskData(run), caseId: run.caseId };
}
