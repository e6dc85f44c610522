import type { Model } from "@metier/core";
import type { EvalCase } from "@metier/evals";
import { shortHash } from "../verdicts/hashes.ts";
import { graderOf, type Job } from "./job.ts";

/** The models that a job runs some cases on, and a hash of them, the agent and what it may do. */
export interface Conditions {
  model: Model;
  /** Absent where no case has an assertion. */
  grader?: Model;
  hash: string;
}

/** Runs made under other conditions say nothing of these. */
export function conditionsOf(job: Job, cases: readonly EvalCase[]): Conditions {
  const { runner, permissions } = job;
  const model = runner.model();
  const grader = cases.some(({ assertions }) => assertions.length > 0) ? graderOf(job) : undefined;
  const hash = shortHash(
    identityOf(job, model),
    grader ? identityOf(job, grader) : false,
    permissions,
    runner.fingerprint(),
  );
  return { model, grader, hash };
}

/** A model's name and address. The same name at another address is another model. */
export function identityOf({ runner }: Job, model: Model): unknown {
  return [model.id, runner.endpointOf?.(model)];
}
