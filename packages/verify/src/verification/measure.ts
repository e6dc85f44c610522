import { MetierError, type Model } from "@metier/core";
import { type Experiment, type RunResult, runKey, withoutEvidence } from "@metier/evals";
import { maskCredentials } from "@metier/skills";
import { compareContents } from "../compare/compare.ts";
import { surroundingsOf } from "../compare/hidden-paths.ts";
import type { VerifyContext } from "../context.ts";
import { openBaselineRuns } from "./baseline-runs.ts";
import type { Inputs } from "./inputs.ts";
import type { Job } from "./job.ts";
import { maskRun } from "./masking.ts";

/** Runs both arms, saving each run as it ends and using those saved before. Throws if it has to stop. */
export async function measure(
  { library, verdicts, env }: VerifyContext,
  job: Job,
  inputs: Inputs,
  {
    verdictId,
    model,
    grader,
    conditions,
    subject,
    signal,
  }: {
    verdictId: string;
    model: Model;
    grader: Model;
    conditions: string;
    subject: string;
    signal: AbortSignal;
  },
): Promise<RunResult[]> {
  const { skill, candidate, baseline, against, cases } = inputs;
  const { view, runner, permissions, repeats, stopEarly, concurrency, onProgress } = job;
  const { id } = skill;
  const store = await verdicts.open();
  const surroundings = await surroundingsOf(library, env);
  const baselineRuns = await openBaselineRuns(store, surroundings, view, inputs, conditions);
  const kept = store.runs(verdictId).filter(({ status }) => status !== "error");
  // Runs that had the network depend on more than can be hashed.
  const reusable =
    job.force || permissions.network ? [] : baselineRuns.find().filter(({ repeat }) => repeat <= repeats);
  const resumed = [...new Map([...reusable, ...kept].map((run) => [runKey(run), run])).values()];
  const total = cases.length * repeats * 2;
  const maxTokens = job.maxTokens - job.spent;
  if (maxTokens <= 0) throw stopError({ runs: resumed, tokens: 0, stopped: "token-ceiling" }, total, job);
  const listed = cases.map(({ id, prompt, category }) => ({ id, prompt: maskCredentials(prompt), category }));
  const setup = { verdictId, agent: runner.agent?.name, model: model.id, cases: listed, repeats, total };
  store.putStart(verdictId, subject, {
    ...setup,
    digest: inputs.hashes.disk,
    startedAt: new Date().toISOString(),
    runs: reusable,
    options: job.asked,
  });
  onProgress?.({
    type: "start",
    id,
    against,
    ...setup,
    stopsEarly: stopEarly && repeats > 1,
    resumed,
    maxTokens,
  });

  let [done, tokens] = [resumed.length, 0];
  const experiment = await compareContents({
    folders: library.folders,
    env,
    installed: surroundings.installed,
    view,
    skill,
    baseline,
    candidate: { files: candidate },
    runner,
    permissions,
    cases,
    repeats,
    stopEarly,
    concurrency,
    maxTokens,
    model,
    grader,
    signal,
    earlier: resumed,
    onRun(finished) {
      const record = maskRun(finished);
      const run = withoutEvidence(record);
      store.putRun(verdictId, runKey(run), run, record);
      baselineRuns.save(run, record);
      tokens += run.tokens + run.graderTokens;
      onProgress?.({ type: "run", id, run, done: ++done, total, tokens });
    },
  });
  job.spent += experiment.tokens;
  const runs = experiment.runs.map(maskRun);
  if (experiment.stopped) throw stopError({ ...experiment, runs }, total, job);
  for (const run of runs) if (run.reused) baselineRuns.copyTo(verdictId, run);
  return runs;
}

function stopError({ runs, stopped }: Experiment, total: number, { maxTokens }: Job): MetierError {
  const errors = runs.filter(({ status }) => status === "error");
  const kept = `${runs.length - errors.length} of ${total} runs are kept; verify again to go on from them.`;
  if (stopped === "errors")
    return new MetierError(
      "too-many-errors",
      `No verdict: ${errors.length} runs erred. ${errors.at(-1)?.problem}\n${kept}`,
    );
  if (stopped === "aborted") return new MetierError("interrupted", `Stopped. ${kept}`);
  return new MetierError(
    "token-ceiling",
    `No verdict: the ceiling of ${maxTokens} tokens was reached. ${kept}`,
  );
}
