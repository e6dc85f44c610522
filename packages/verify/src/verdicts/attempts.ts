import type { Recommendation } from "@metier/evals";

interface Attempt {
  recommendation: Recommendation;
  agent?: unknown;
  model?: unknown;
  repeats?: unknown;
  digests?: { baseline: string | null };
}

/**
 * These attempts, the oldest first, without any that follows a `revert` of the same agent, model and baseline with
 * fewer repeats. Fewer runs can fail to show harm, which does not show that there is none.
 */
export function withoutWeakerRetries<Each extends Attempt>(attempts: readonly Each[]): Each[] {
  const needed = new Map<string, number>();
  return attempts.filter(({ recommendation, agent, model, digests, repeats }) => {
    const [key, rounds] = [JSON.stringify([agent, model, digests?.baseline]), Number(repeats) || 0];
    if (rounds < (needed.get(key) ?? 0)) return false;
    needed.set(key, recommendation === "revert" ? rounds : 0);
    return true;
  });
}
