import { existsSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { MetierError } from "@metier/core";
import { draftCases, metered } from "@metier/evals";
import type { Skill } from "@metier/skills";
import writeFileAtomic from "write-file-atomic";
import { refuseBlocked } from "../blocks.ts";
import { auditDrafts, auditDraftsFile } from "../cases/audit-drafts.ts";
import type { VerifyContext } from "../context.ts";
import { inShard } from "../shard.ts";
import type { Measurement, MeasureOptions, Verdict, VerifyFailure } from "../types.ts";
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
  // The drafts are filed under the skill's key, which it gets on entering history.
  await context.library.records.record(skill);
  const path = await auditDraftsFile(context, skill);
  if (path !== undefined && !existsSync(path)) await draftInto(path, context, job, skill, onDraft);
  job.audit = { drafted: await auditDrafts(context, skill) };
  return verifyWithProgress(context, job, skill);
}

/** Drafts cases for a skill. They lie outside it, since nobody has reviewed them. */
async function draftInto(
  path: string,
  { library }: VerifyContext,
  job: Job,
  skill: Skill,
  onDraft: MeasureOptions["onDraft"],
): Promise<void> {
  const root = dirname(path);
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
