import type { EvalCase } from "../cases/case.ts";
import type { Arm, RunResult } from "../run.ts";
import {
  type CaseTally,
  type Comparison,
  gainInterval,
  mean,
  rateOf,
  type ScoredTally,
  type Tally,
} from "./compare.ts";
import { type CriterionReport, criterionRows } from "./criteria.ts";
import { ALPHA } from "./levels.ts";
import { type Decision, decide, type Recommendation } from "./rule.ts";

/** What a report needs to know of a case. */
type ReportedCase = Pick<EvalCase, "id" | "prompt" | "category" | "modelWritten" | "load"> &
  Partial<EvalCase>;

/** One arm's runs of one case. */
export interface CaseArm extends Tally {
  passRate: number;
  score: number;
  runs: RunResult[];
}

/** Both arms' results on one case. */
export interface CaseReport {
  id: string;
  prompt: string;
  category?: string;
  modelWritten: boolean;
  baseline: CaseArm;
  candidate: CaseArm;
}

/** One arm's totals. The rates and the score are over the change's own cases; the rest is over all runs. */
export interface ArmReport {
  /** The share of runs that met every criterion. */
  passRate: number;
  /** The mean share of a run's criteria that hold. */
  score: number;
  /** The share of runs that loaded the skill. */
  loadRate: number;
  runs: number;
  errors: number;
  tokens: number;
  /** At list price, where the agent reports it. */
  costUsd?: number;
  durationMs: number;
}

/** What an experiment showed, as plain JSON. Rates and gains run from 0 to 1. */
export interface Report {
  recommendation: Recommendation;
  reasons: string[];
  /** The candidate never loaded the skill. */
  coverageWarning: boolean;
  baseline: ArmReport;
  candidate: ArmReport;
  /** In score, with its 80% interval, and the one-sided p of its own direction. */
  gain: { mean: number; low: number; high: number; p: number };
  cases: CaseReport[];
  criteria: CriterionReport[];
  categories: (Comparison & { category: string })[];
  graderTokens: number;
}

/** Sums up an experiment's runs and applies the decision rule. Give `maxRounds` if it could have stopped early. */
export function reportOf(
  evalCases: readonly ReportedCase[],
  runs: readonly RunResult[],
  { maxRounds }: { maxRounds?: number } = {},
): Report {
  const { recommendation, reasons, comparison, categories, alpha, p } = decideOn(evalCases, runs, maxRounds);
  const cases = evalCases.map(({ id, prompt, category, modelWritten }): CaseReport => {
    const [baseline, candidate] = [caseArm(runs, id, "baseline"), caseArm(runs, id, "candidate")];
    return { id, prompt, category, modelWritten, baseline, candidate };
  });
  const own = cases.filter(({ category }) => category === undefined);
  const totals = (arm: Arm): Omit<ArmReport, "passRate" | "score"> => {
    const all = runs.filter((run) => run.arm === arm);
    const graded = own.flatMap((result) => result[arm].runs).filter(isGraded);
    return {
      loadRate: graded.filter(({ loaded }) => loaded).length / (graded.length || 1),
      runs: all.length,
      errors: all.filter((run) => !isGraded(run)).length,
      tokens: total(all, "tokens"),
      ...(all.some(({ costUsd }) => costUsd !== undefined) && { costUsd: total(all, "costUsd") }),
      durationMs: total(all, "durationMs"),
    };
  };
  return {
    recommendation,
    reasons,
    coverageWarning: wasNeverLoaded(evalCases, runs),
    baseline: { passRate: comparison.baselineRate, score: comparison.baselineScore, ...totals("baseline") },
    candidate: {
      passRate: comparison.candidateRate,
      score: comparison.candidateScore,
      ...totals("candidate"),
    },
    // An experiment that stopped because the arms were alike had no test at that look.
    gain: { mean: comparison.gain, ...gainInterval(own.map(tallyOf), alpha || ALPHA), p },
    cases,
    criteria: cases.flatMap(({ id, baseline, candidate }) =>
      criterionRows(id, [...baseline.runs, ...candidate.runs]),
    ),
    categories,
    graderTokens: total(runs, "graderTokens"),
  };
}

/** The decision that these runs support, as of their last round. */
export function decideOn(
  cases: readonly ReportedCase[],
  runs: readonly RunResult[],
  maxRounds?: number,
): Decision {
  const tallies = cases.map(({ id, category }) =>
    tallyOf({
      id,
      category,
      baseline: caseArm(runs, id, "baseline"),
      candidate: caseArm(runs, id, "candidate"),
    }),
  );
  const round = runs.reduce((last, { repeat }) => Math.max(last, repeat), 0);
  const look = maxRounds === undefined ? undefined : { round, maxRounds };
  return decide(tallies, { loaded: !wasNeverLoaded(cases, runs), look });
}

/** Cases in which the skill must stay unloaded say nothing here. */
function wasNeverLoaded(cases: readonly ReportedCase[], runs: readonly RunResult[]): boolean {
  const own = cases.filter(({ category }) => category === undefined);
  const wanted = own.filter(({ load }) => load?.expected !== false);
  const ids = new Set((wanted.length > 0 ? wanted : own).map(({ id }) => id));
  const tried = runs.filter((run) => run.arm === "candidate" && ids.has(run.caseId) && isGraded(run));
  return tried.length > 0 && !tried.some(({ loaded }) => loaded);
}

function caseArm(all: readonly RunResult[], caseId: string, arm: Arm): CaseArm {
  const runs = all.filter((run) => run.caseId === caseId && run.arm === arm);
  const tally = {
    passed: runs.filter(({ status }) => status === "passed").length,
    graded: runs.filter(isGraded).length,
  };
  return { passRate: rateOf(tally), score: mean(scoresOf(runs)), ...tally, runs };
}

function tallyOf({
  id,
  category,
  baseline,
  candidate,
}: Omit<CaseReport, "prompt" | "modelWritten">): CaseTally {
  const scored = (arm: CaseArm): ScoredTally => ({ ...arm, scores: scoresOf(arm.runs) });
  return { id, category, baseline: scored(baseline), candidate: scored(candidate) };
}

function scoresOf(runs: readonly RunResult[]): number[] {
  return runs.filter(isGraded).map(({ score, status }) => score ?? Number(status === "passed"));
}

function isGraded({ status }: RunResult): boolean {
  return status !== "error";
}

function total(
  runs: readonly RunResult[],
  field: "tokens" | "graderTokens" | "costUsd" | "durationMs",
): number {
  return runs.reduce((sum, run) => sum + (run[field] ?? 0), 0);
}
