import { MetierError } from "@metier/core";
import { type Skill, skillDigest } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import type { Verdict } from "../types.ts";
import { shortHash, stalenessHash } from "../verdicts/hashes.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import type { Job } from "./job.ts";
import { measure } from "./measure.ts";
import { measuredVerdict, verdictWithoutRuns } from "./verdict.ts";

/** Verifies one skill, or finds that it has been. It changes no skill. */
export async function verifySkill(context: VerifyContext, job: Job, skill: Skill): Promise<Verdict> {
  const inputs = await readInputs(context.library, job, skill);
  const store = await context.verdicts.open();
  const subject = (await context.library.records.keys())(skill);
  const digest = skillDigest(inputs.candidate);
  const settled = verdictWithoutRuns(inputs, shortHash(subject, digest));
  if (settled?.outcome === "blocked") {
    const { verdictId: id, recommendation, createdAt } = settled;
    const entry = { id, subject, digest, question: "gate", setup: "", recommendation, createdAt };
    store.put(entry, settled);
  }
  if (settled) return settled;

  const heldBack = job.view.registry.leftOut.get(skill);
  if (heldBack) throw new MetierError(heldBack.code, heldBack.message);
  const work = (): Promise<Verdict> =>
    findOrMeasure(context, job, inputs, { subject, digest: stalenessHash(inputs.digests) });
  // A second verification of one skill waits for the first, and then finds its verdict.
  return context.verdicts.withLock(`verify-${shortHash(subject)}`, work, job.signal);
}

async function findOrMeasure(
  context: VerifyContext,
  job: Job,
  inputs: Inputs,
  about: { subject: string; digest: string },
): Promise<Verdict> {
  const { repeats, permissions } = job;
  const model = context.runner.model();
  const needsGrader = inputs.cases.some(({ assertions }) => assertions.length > 0);
  const grader = needsGrader && job.graderModel ? context.runner.model(job.graderModel) : model;
  const graderId = needsGrader ? grader.id : null;
  const key = {
    question: shortHash(about.subject, inputs.digests, model.id),
    setup: shortHash(graderId, permissions, inputs.cases.length, context.runner.fingerprint()),
  };
  const store = await context.verdicts.open();
  const attempts = store
    .entries()
    .filter((entry) => entry.question === key.question)
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt));

  const latest = attempts.at(-1);
  const stored = latest?.setup === key.setup && !job.force ? store.report(latest.id) : undefined;
  if (latest && stored && stored.repeats >= repeats) {
    // It goes back on top, so that `list` shows the verdict that was last asked for.
    store.put({ ...latest, ...about }, stored);
    return { ...stored, path: inputs.skill.path, against: inputs.against, stored: true };
  }

  const verdictId = shortHash(key, repeats, attempts.length);
  const runs = await measure(context, job, inputs, { verdictId, model, grader });
  const earlier = attempts.map(({ recommendation }) => recommendation);
  const verdict = measuredVerdict(inputs, runs, permissions, {
    verdictId,
    model: model.id,
    grader: graderId,
    repeats,
    earlier,
  });
  const { recommendation, createdAt } = verdict;
  store.put({ id: verdictId, ...about, ...key, recommendation, createdAt }, verdict);
  return verdict;
}
