import { MetierError } from "@metier/core";
import pLimit from "p-limit";
import type { EvalCase } from "../cases/case.ts";
import { decideOn } from "../decision/report.ts";
import {
  type Arm,
  type Harness,
  type RunId,
  type RunRecord,
  type RunResult,
  runKey,
  withoutEvidence,
} from "../run.ts";
import { metered } from "./meter.ts";
import { runCase } from "./run-case.ts";

/** With more than this share of its runs in error, a measurement says nothing. */
export const ERROR_SHARE = 0.2;

/** What to run, and within which bounds. */
export interface ExperimentOptions extends Harness {
  cases: readonly EvalCase[];
  /** Runs of each case in each arm; 3 by default. */
  repeats?: number;
  /** Runs in rounds, at most `repeats`, until the answer is settled. Then give `reportOf` `repeats` as `maxRounds`. */
  stopEarly?: boolean;
  /** Runs this arm alone, for a caller that has the other's runs or needs none. */
  only?: Arm;
  /** Runs at once; 4 by default. */
  concurrency?: number;
  /** The experiment stops once this call has spent so many tokens, the grader's included. */
  maxTokens?: number;
  /** Runs that need not be made again: those of a call that stopped, or an unchanged baseline's. Errors are tried again. */
  earlier?: readonly RunResult[];
  /** Gets each finished run, to show or keep. */
  onRun?(run: RunRecord): void | Promise<void>;
  signal?: AbortSignal;
}

/** The runs of an experiment. With `stopped`, they are only some, and support no verdict. */
export interface Experiment {
  runs: RunResult[];
  /** Spent by this call. */
  tokens: number;
  /** `errors`: more than a fifth of the runs erred. */
  stopped?: "aborted" | "token-ceiling" | "errors";
}

/** Runs every case in both arms, several at a time. */
export async function runExperiment(options: ExperimentOptions): Promise<Experiment> {
  const { cases, repeats = 3, concurrency = 4, maxTokens = Infinity } = options;
  if (new Set(cases.map(({ id }) => id)).size < cases.length)
    throw new MetierError("broken-evals", "Two cases have one id. Give each its own.");
  const rounds = schedule(cases, repeats).map((round) =>
    round.filter(({ id }) => id.arm === (options.only ?? id.arm)),
  );
  const planned = rounds.flat();
  const kept = options.earlier?.filter(({ status }) => status !== "error") ?? [];
  const results = new Map(kept.map((run) => [runKey(run), run]));
  const stop = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  let [tokens, errors] = [0, 0];

  const spend = (spent: number): void => {
    tokens += spent;
    if (tokens > maxTokens) stop.abort();
  };
  const model = metered(options.model, spend);
  const grader = options.grader ? metered(options.grader, spend) : model;
  const harness = { ...options, model, grader, onTokens: spend };
  const tooManyErrors = (): boolean => errors > planned.length * ERROR_SHARE;

  const limit = pLimit(concurrency);
  const failures: unknown[] = [];
  const runJob = async ({ evalCase, id }: Job): Promise<void> => {
    if (signal.aborted || results.has(runKey(id))) return;
    const record = await runCase(harness, evalCase, id, signal).catch(() => undefined);
    if (!record) return;
    const result = withoutEvidence(record);
    results.set(runKey(id), result);
    if (result.status === "error") errors++;
    if (tooManyErrors()) stop.abort();
    try {
      await options.onRun?.(record);
    } catch (error) {
      failures.push(error);
      stop.abort();
    }
  };

  const jobs: Job[] = [];
  let runs: RunResult[] = [];
  for (const batch of options.stopEarly ? rounds : [planned]) {
    jobs.push(...batch);
    await Promise.all(batch.map((job) => limit(runJob, job)));
    if (failures.length > 0) throw failures[0];
    runs = jobs.flatMap(({ id }) => results.get(runKey(id)) ?? []);
    if (tooManyErrors()) return { runs, tokens, stopped: "errors" };
    if (runs.length < jobs.length)
      return { runs, tokens, stopped: options.signal?.aborted ? "aborted" : "token-ceiling" };
    if (
      jobs.length < planned.length &&
      hasResultForEach(cases, runs) &&
      decideOn(cases, runs, repeats).isSettled
    )
      break;
  }
  return { runs, tokens };
}

/** Another round may make up for errors, so an experiment does not stop early on many, or with a case unanswered. */
function hasResultForEach(cases: readonly EvalCase[], runs: readonly RunResult[]): boolean {
  const graded = runs.filter(({ status }) => status !== "error");
  const answered = new Set(graded.map(({ arm, caseId }) => `${arm}:${caseId}`));
  return answered.size === 2 * cases.length && runs.length - graded.length <= runs.length * ERROR_SHARE;
}

interface Job {
  evalCase: EvalCase;
  id: RunId;
}

/** The jobs of each round. A case's arms run side by side and take turns to go first, so that a drifting endpoint treats both alike. */
function schedule(cases: readonly EvalCase[], repeats: number): Job[][] {
  return Array.from({ length: repeats }, (_, round) =>
    cases.flatMap((evalCase, index) => {
      const arms: Arm[] = (round + index) % 2 ? ["candidate", "baseline"] : ["baseline", "candidate"];
      return arms.map((arm) => ({ evalCase, id: { caseId: evalCase.id, arm, repeat: round + 1 } }));
    }),
  );
}
