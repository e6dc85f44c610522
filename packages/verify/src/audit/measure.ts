import { existsSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import { draftCases, metered, readSuite, type Suite } from "@metier/evals";
import { type Skill, slugOf } from "@metier/skills";
import writeFileAtomic from "write-file-atomic";
import { refuseBlocked } from "../blocks.ts";
import { ownSuite } from "../cases/files.ts";
import type { VerifyContext } from "../context.ts";
import { inShard } from "../shard.ts";
import type { Measurement, MeasureOptions, Verdict, VerifyFailure } from "../types.ts";
import { shortHash } from "../verdicts/hashes.ts";
import { graderOf, type Job } from "../verification/job.ts";
import { failureOf, verifyWithProgress } from "../verification/verify-all.ts";

const DRAFTED_CASES = 8;
/** A failure of the skill's own. Any other would meet the next skill too. */
const OWN_FAILURES = ["broken-evals", "no-draft", "blocked", "context-overflow"];

/** Verifies each skill against its absence, in this order, until the tokens run out or the agent keeps failing. */
export async function measureAgainstAbsence(
  context: VerifyContext,
  job: Job,
  skills: readonly Skill[],
  onDraft: MeasureOptions["onDraft"],
): Promise<Measurement> {
  // With no model at all, that is the error, and no skill's.
  job.runner.model();
  const results: (Verdict | VerifyFailure)[] = [];
  for (const skill of inShard(skills, job.shard)) {
    const result = await measureOne(context, job, skill, onDraft).catch((error) => failureOf(skill, error));
    if ("error" in result && !OWN_FAILURES.includes(result.error.code)) {
      const stopped = job.signal.aborted ? { code: "interrupted", message: "Stopped." } : result.error;
      return { results, tokens: job.spent, stopped: { id: skill.id, ...stopped } };
    }
    results.push(result);
  }
  return { results, tokens: job.spent };
}

async function measureOne(
  context: VerifyContext,
  job: Job,
  skill: Skill,
  onDraft: MeasureOptions["onDraft"],
): Promise<Verdict> {
  const { cases, skipped = [] } = ownSuite(skill);
  job.audit = {
    drafted: cases.length + skipped.length > 0 ? undefined : await draftedSuite(context, job, skill, onDraft),
  };
  return verifyWithProgress(context, job, skill);
}

/** The cases that were drafted for a skill, now or earlier. They lie outside it, since nobody has reviewed them. */
async function draftedSuite(
  { library, draftsFolder }: VerifyContext,
  job: Job,
  skill: Skill,
  onDraft: MeasureOptions["onDraft"],
): Promise<(Suite & { path: string }) | undefined> {
  if (draftsFolder === undefined) return undefined;
  const subject = (await library.records.keys())(skill);
  const path = join(draftsFolder, `${slugOf(skill.id)}-${shortHash(subject)}`, "evals.json");
  const root = dirname(path);
  if (!existsSync(path)) {
    if (job.spent >= job.maxTokens)
      throw new MetierError("token-ceiling", `The ceiling of ${job.maxTokens} tokens was reached.`);
    await refuseBlocked(library, skill);
    onDraft?.(skill.id);
    const model = metered(graderOf(job), (tokens) => {
      job.spent += tokens;
    });
    const described = { name: skill.id, text: readFileSync(skill.path, "utf8") };
    const { text } = await draftCases(model, described, {
      path,
      root,
      count: DRAFTED_CASES,
      signal: job.signal,
    });
    await mkdir(root, { recursive: true });
    await writeFileAtomic(path, text);
  }
  return { ...readSuite(path, { root, skill: skill.id }), path };
}
