import { casesDigest } from "@metier/evals";
import { caseKey } from "../cases/split.ts";
import type { Attempt } from "../improvement.ts";
import { shortHash } from "../verdicts/hashes.ts";
import { conditionsOf } from "../verification/conditions.ts";
import type { Job } from "../verification/job.ts";
import type { ImproveInputs } from "./inputs.ts";

/**
 * The attempt to go on from: the latest at the same question, if it was stopped or has a gain to offer. Otherwise a
 * new one. The editor and the number of rounds are no part of the question, so either may change along the way.
 */
export function attemptFor(
  earlier: readonly Attempt[],
  job: Job,
  inputs: ImproveInputs,
  { subject, maxLoss }: { subject: string; maxLoss: number },
): Attempt {
  const { repeats, stopEarly, force } = job;
  const { start, hashes, working, heldOut, regression } = inputs;
  const cases = [...working, ...heldOut, ...regression];
  const question = shortHash(
    [subject, start.aim, maxLoss, hashes.skill, hashes.relatives, casesDigest(cases)],
    [conditionsOf(job, cases).hash, repeats, stopEarly],
  );
  const latest = earlier.findLast((each) => each.question === question);
  if (latest && !force && (!latest.finished || latest.offered)) return latest;
  return {
    id: shortHash(question, earlier.length),
    question,
    working: working.map(caseKey),
    heldOut: heldOut.map(caseKey),
    rounds: [],
    tokens: 0,
    editorTokens: 0,
  };
}

/** How many other attempts were judged on any of this one's held-out cases. */
export function earlierUses(earlier: readonly Attempt[], { id, heldOut }: Attempt): number {
  return earlier.filter(
    (each) => each.id !== id && each.usedHeldOut && each.heldOut.some((key) => heldOut.includes(key)),
  ).length;
}
