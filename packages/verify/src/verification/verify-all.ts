import { relative } from "node:path";
import { describeError, MetierError } from "@metier/core";
import type { Skill } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import { inShard } from "../shard.ts";
import type { Verdict, VerifyFailure } from "../types.ts";
import { changedSince, type Target } from "./changes.ts";
import type { Job } from "./job.ts";
import { trialsOf } from "./targets.ts";
import { removalVerdict } from "./verdict.ts";
import { verifySkill } from "./verify-skill.ts";

/** Verifies every trial, or every skill changed since the job's base. One failure does not stop the rest. */
export async function verifyAll(context: VerifyContext, job: Job): Promise<(Verdict | VerifyFailure)[]> {
  const { base, view, shard } = job;
  const { targets, broken, removed } = base
    ? await changedSince(context.library, view, base)
    : {
        targets: (await trialsOf(context.library, view)).map((skill): Target => ({ id: skill.id, skill })),
        broken: [],
        removed: [],
      };
  const results: (Verdict | VerifyFailure)[] = inShard(broken, shard);
  if (base) results.push(...inShard(removed, shard).map((skill) => removalVerdict(skill, base.ref)));
  for (const result of results) job.onProgress?.({ type: "end", id: result.id, result });
  for (const { skill, elsewhere } of inShard(targets, shard).sort((a, b) => a.id.localeCompare(b.id))) {
    const own: Job = { ...job, ...elsewhere, isElsewhere: elsewhere !== undefined };
    const result = await verifyWithProgress(context, own, skill).catch((error) => failureOf(skill, error));
    job.spent = own.spent;
    // A member's change touches its parent's folder too, and is no change of the parent's.
    if ("error" in result || result.outcome !== "unchanged" || own.base?.hasOtherCases(skill))
      results.push(elsewhere ? withPlace(result, context.library.folders.projectRoot) : result);
  }
  return results;
}

/** Says which skill a result is about, where its id alone does not. */
function withPlace(result: Verdict | VerifyFailure, projectRoot: string): Verdict | VerifyFailure {
  const note = `This is ${relative(projectRoot, result.path)}, which its id does not name in this folder.`;
  return "error" in result
    ? { ...result, error: { ...result.error, message: `${note}\n${result.error.message}` } }
    : { ...result, warnings: [note, ...result.warnings] };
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
