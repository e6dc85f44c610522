import { describeError, MetierError } from "@metier/core";
import type { Skill } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import { inShard } from "../shard.ts";
import type { Verdict, VerifyFailure } from "../types.ts";
import type { Job } from "./job.ts";
import { changedSince, trialsOf } from "./targets.ts";
import { removalVerdict } from "./verdict.ts";
import { verifySkill } from "./verify-skill.ts";

/** Verifies every trial, or every skill changed since the job's base. One failure does not stop the rest. */
export async function verifyAll(context: VerifyContext, job: Job): Promise<(Verdict | VerifyFailure)[]> {
  const { base, view, shard } = job;
  const { skills, broken, removed } = base
    ? changedSince(base, view)
    : { skills: await trialsOf(context.library, view), broken: [], removed: [] };
  const results: (Verdict | VerifyFailure)[] = inShard(broken, shard);
  if (base) results.push(...inShard(removed, shard).map((skill) => removalVerdict(skill, base.ref)));
  for (const result of results) job.onProgress?.({ type: "end", id: result.id, result });
  for (const skill of inShard(skills, shard).sort((a, b) => a.id.localeCompare(b.id))) {
    const result = await verifyWithProgress(context, job, skill).catch((error) => failureOf(skill, error));
    // A member's change touches its parent's folder too, and is no change of the parent's.
    if ("error" in result || result.outcome !== "unchanged") results.push(result);
  }
  return results;
}

/** Verifies a skill, and tells `onProgress` how that ended. */
export async function verifyWithProgress(context: VerifyContext, job: Job, skill: Skill): Promise<Verdict> {
  try {
    job.signal.throwIfAborted();
    const result = await verifySkill(context, job, skill);
    job.onProgress?.({ type: "end", id: skill.id, result });
    return result;
  } catch (thrown) {
    const isBareAbort = job.signal.aborted && !(thrown instanceof MetierError);
    const error = isBareAbort ? new MetierError("interrupted", "Stopped before its first run.") : thrown;
    job.onProgress?.({ type: "end", id: skill.id, result: failureOf(skill, error) });
    throw error;
  }
}

/** An error, as one result among several. */
export function failureOf({ id, path }: Skill, error: unknown): VerifyFailure {
  return { id, path, error: describeError(error) };
}
