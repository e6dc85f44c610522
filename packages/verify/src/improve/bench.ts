import { MetierError } from "@metier/core";
import {
  type Experiment,
  type Report,
  type RunRecord,
  type RunResult,
  reportOf,
  runKey,
  withoutEvidence,
} from "@metier/evals";
import { type Comparison, compareContents } from "../compare/compare.ts";
import { surroundingsOf } from "../compare/hidden-paths.ts";
import type { VerifyContext } from "../context.ts";
import type { ImproveProgress } from "../improvement.ts";
import { filesHash } from "../verdicts/hashes.ts";
import { conditionsOf } from "../verification/conditions.ts";
import type { Job } from "../verification/job.ts";
import { maskRun } from "../verification/masking.ts";
import { reportedCases } from "../verification/verdict.ts";
import type { Draft } from "./edits.ts";
import type { ImproveInputs } from "./inputs.ts";
import { probing } from "./triggers.ts";

/** Runs of each working case where `repeats` is not given. They only steer; the held-out runs decide. */
const WORKING_REPEATS = 2;

/** What follows the reason for any stop. */
export const RESUMES = "Every finished run is kept, and the same command goes on from them.";

type RunProgress = Extract<ImproveProgress, { type: "run" }>;

/** The runs of one attempt. Each is stored as it ends, and none is made twice. Its calls throw if they have to stop. */
export interface Bench {
  /** How many runs a round takes, and the most that the held-out comparison does. */
  runs: { round: number; heldOut: number };
  working(draft: Draft, round: number): Promise<RunRecord[]>;
  /** Compares a draft with the start, on the held-out cases and the regression suites. */
  heldOut(draft: Draft): Promise<Report>;
}

/** `onRun` gets what each new run has cost. */
export async function openBench(
  { library, verdicts, env }: VerifyContext,
  job: Job,
  inputs: ImproveInputs,
  { attemptId, onRun }: { attemptId: string; onRun(progress: RunProgress): void },
): Promise<Bench> {
  const { skill, start, working, heldOut, regression } = inputs;
  const { view, permissions, concurrency, signal } = job;
  const store = await verdicts.open();
  const { installed } = await surroundingsOf(library, env);
  const runner = start.aim === "triggers" ? probing(job.runner, skill.id) : job.runner;
  const repeats = job.stopEarly ? Math.min(WORKING_REPEATS, job.repeats) : job.repeats;

  async function run(
    id: string,
    round: RunProgress["round"],
    what: Pick<Comparison, "candidate" | "cases" | "runner" | "only" | "stopEarly"> & { repeats: number },
  ): Promise<RunResult[]> {
    const earlier = store.runs(id).filter(({ status }) => status !== "error");
    const total = what.cases.length * what.repeats * (what.only ? 1 : 2);
    const maxTokens = job.maxTokens - job.spent;
    if (maxTokens <= 0 && earlier.length < total) throw stopError("token-ceiling", job);
    let done = earlier.length;
    const experiment = await compareContents({
      ...{ folders: library.folders, env, installed, view, skill, permissions, concurrency, signal },
      ...what,
      baseline: start,
      grader: conditionsOf(job, what.cases).grader,
      maxTokens,
      earlier,
      onRun(finished) {
        const record = maskRun(finished);
        const result = withoutEvidence(record);
        store.putRun(id, runKey(result), result, record);
        onRun({ type: "run", round, done: ++done, total, tokens: result.tokens + result.graderTokens });
      },
    });
    job.spent += experiment.tokens;
    const runs = experiment.runs.map(maskRun);
    if (experiment.stopped) throw stopError(experiment.stopped, job, runs);
    return runs;
  }

  return {
    runs: {
      round: working.length * repeats,
      heldOut: (heldOut.length + regression.length) * job.repeats * 2,
    },
    async working(draft, round) {
      const id = `improve-${attemptId}-${filesHash(draft.files)}`;
      const runs = await run(id, round, {
        candidate: draft,
        cases: working,
        runner,
        repeats,
        only: "candidate",
      });
      return runs.flatMap((each) => store.detail(id, runKey(each)) ?? []);
    },
    async heldOut(draft) {
      const id = `improve-${attemptId}-held-out`;
      const all = [...heldOut, ...regression];
      // Stopping early settles whether there is a gain. It would only widen the interval that a cut needs.
      const stopEarly = job.stopEarly && start.aim === "score";
      const shared = { candidate: draft, repeats: job.repeats, stopEarly };
      const runs = await run(id, "held-out", {
        ...shared,
        runner,
        cases: runner === job.runner ? all : heldOut,
      });
      // A query is only tried as far as the load, while a regression case is a whole task.
      if (runner !== job.runner && regression.length > 0)
        runs.push(
          ...(await run(`${id}-regression`, "held-out", {
            ...shared,
            runner: job.runner,
            cases: regression,
          })),
        );
      return reportOf(reportedCases(all, inputs.skipped), runs, stopEarly ? { maxRounds: job.repeats } : {});
    },
  };
}

/** Why an attempt cannot go on for now. */
export function stopError(
  stopped: NonNullable<Experiment["stopped"]>,
  { maxTokens }: Job,
  runs: readonly RunResult[] = [],
): MetierError {
  if (stopped === "aborted") return new MetierError("interrupted", `Stopped. ${RESUMES}`);
  if (stopped === "token-ceiling")
    return new MetierError("token-ceiling", `The ceiling of ${maxTokens} tokens was reached. ${RESUMES}`);
  const errors = runs.filter(({ status }) => status === "error");
  return new MetierError(
    "too-many-errors",
    `${errors.length} runs erred. ${errors.at(-1)?.problem}\n${RESUMES}`,
  );
}
