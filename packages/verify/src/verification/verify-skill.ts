import { MetierError } from "@metier/core";
import { type Skill, skillDigest } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import type { Verdict } from "../types.ts";
import { shortHash } from "../verdicts/hashes.ts";
import { readVerdict } from "../verdicts/read.ts";
import { tunedCases } from "../verdicts/tuned.ts";
import { conditionsOf, identityOf } from "./conditions.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import type { Job } from "./job.ts";
import { measure } from "./measure.ts";
import { findRecorded, saveRecord } from "./recorded.ts";
import { measuredVerdict, RULE, verdictWithoutRuns } from "./verdict.ts";
import { unlessWithdrawn } from "./withdrawal.ts";

/** Verifies one skill, or finds that it has been. It changes no skill. */
export async function verifySkill(context: VerifyContext, job: Job, skill: Skill): Promise<Verdict> {
  const inputs = await readInputs(context.library, job, skill);
  const store = await context.verdicts.open();
  const subject = (await context.library.records.keys())(skill);
  const digest = skillDigest(inputs.candidate);
  const settled = verdictWithoutRuns(job, inputs, shortHash(subject, digest));
  if (settled?.outcome === "blocked") {
    const { verdictId: id, recommendation, createdAt } = settled;
    const entry = { id, subject, digest, question: "gate", setup: "", recommendation, createdAt };
    store.put(entry, settled);
  }
  if (settled) return settled;

  const heldBack = job.view.registry.leftOut.get(skill);
  if (heldBack) throw new MetierError(heldBack.code, heldBack.message);
  if (job.recorded) return findRecorded(context.library, job, inputs);
  const work = (): Promise<Verdict> => findOrMeasure(context, job, inputs, subject);
  // A second verification of one skill waits for the first, and then finds its verdict.
  const verdict = await context.verdicts.withLock(`verify-${shortHash(subject)}`, work, job.signal);
  return job.record ? saveRecord(context.library, inputs, verdict) : verdict;
}

async function findOrMeasure(
  context: VerifyContext,
  job: Job,
  inputs: Inputs,
  subject: string,
): Promise<Verdict> {
  const { repeats, stopEarly } = job;
  const { hashes, digests, cases, skipped } = inputs;
  const { model, grader, hash: conditions } = conditionsOf(job, cases);
  const key = {
    question: shortHash(
      RULE,
      subject,
      hashes.skill,
      hashes.baseline,
      hashes.relatives,
      digests.suite,
      identityOf(job, model),
    ),
    setup: shortHash(
      conditions,
      skipped.map(({ id }) => id),
    ),
  };
  const store = await context.verdicts.open();
  const attempts = store.entries().filter((entry) => entry.question === key.question);

  const latest = job.force ? undefined : attempts.find(({ setup }) => setup === key.setup);
  const stored = latest && readVerdict(store, latest.id);
  if (latest && stored && (stopEarly ? stored.maxRepeats : stored.repeats) >= repeats) {
    // A verdict against a git ref still answers its question after history has moved on.
    if (latest.digest !== hashes.disk && !job.audit) store.put({ ...latest, digest: hashes.disk }, stored);
    return { ...stored, path: inputs.skill.path, against: inputs.against, stored: true };
  }

  const verdictId = shortHash(key, repeats, attempts.length);
  const runs = await unlessWithdrawn(inputs, job.signal, (signal) =>
    measure(context, job, inputs, {
      subject,
      signal,
      verdictId,
      model,
      grader: grader ?? model,
      conditions: shortHash(RULE, subject, conditions),
    }),
  );
  const verdict = measuredVerdict(inputs, runs, job, {
    verdictId,
    model: model.id,
    grader: grader?.id ?? null,
    tuned: await tunedCases(context.library, store, inputs.skill),
    earlier: attempts.map(({ recommendation }) => recommendation).reverse(),
  });
  const { recommendation, createdAt } = verdict;
  store.put({ id: verdictId, subject, digest: hashes.disk, ...key, recommendation, createdAt }, verdict);
  return verdict;
}
