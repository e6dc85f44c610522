import type { VerifyContext } from "../context.ts";
import type { AgentChoice } from "../runner.ts";
import type { VerifyFailure, VerifyOptions } from "../types.ts";
import { type Job, startJob } from "./job.ts";

/**
 * Does the same work on each agent in turn, within one ceiling of tokens, and says on each result which it was.
 * All are opened first, so that a wrong name costs nothing.
 */
export async function across<Result extends { id: string }>(
  context: VerifyContext,
  choices: readonly AgentChoice[],
  options: VerifyOptions,
  work: (job: Job) => Promise<(Result | VerifyFailure)[]>,
): Promise<(Result | VerifyFailure)[]> {
  const jobs: Job[] = [];
  for (const choice of choices) jobs.push(await startJob(context, { ...options, ...choice }));
  const names = jobs.map(({ runner }) => ({ agent: runner.agent?.name, model: runner.model().id }));
  const results: (Result | VerifyFailure)[] = [];
  for (const [index, job] of jobs.entries()) {
    job.spent = jobs[index - 1]?.spent ?? 0;
    const own = await work(job);
    for (const result of own) results.push({ ...names[index], ...result });
    if (own.length > 0 && own.every((each) => "error" in each && each.error.code === "withdrawn")) break;
  }
  return results;
}
