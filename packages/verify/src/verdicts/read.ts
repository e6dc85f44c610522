import { type RunRecord, reportOf, runKey } from "@metier/evals";
import type { Verdict } from "../types.ts";
import type { Verdicts } from "./storage.ts";

/** A stored verdict. One from before runs had scores keeps its recommendation, and is marked with its rule. */
export function readVerdict(store: Verdicts, id: string): Verdict | undefined {
  const stored = store.report(id);
  if (!stored || stored.rule) return stored;
  const byPassRate = <Arm extends { passRate: number }>(arm: Arm): Arm => ({ ...arm, score: arm.passRate });
  const runs = stored.cases.flatMap(({ baseline, candidate }) => [...baseline.runs, ...candidate.runs]);
  return {
    ...stored,
    rule: "pass-rate",
    maxRepeats: stored.repeats,
    baseline: byPassRate(stored.baseline),
    candidate: byPassRate(stored.candidate),
    cases: stored.cases.map((each) => ({
      ...each,
      baseline: byPassRate(each.baseline),
      candidate: byPassRate(each.candidate),
    })),
    criteria: reportOf(stored.cases, runs).criteria,
    categories: stored.categories.map((group) => ({
      ...group,
      baselineScore: group.baselineRate,
      candidateScore: group.candidateRate,
    })),
  };
}

/** Both arms' finished runs of one case: by repeat, the baseline first. */
export function readTranscripts(store: Verdicts | undefined, verdictId: string, caseId: string): RunRecord[] {
  return (store?.runs(verdictId) ?? [])
    .filter((run) => run.caseId === caseId)
    .sort((a, b) => a.repeat - b.repeat || a.arm.localeCompare(b.arm))
    .flatMap((run) => store?.detail(verdictId, runKey(run)) ?? []);
}
