import { type ChangePlan, describeError, type SkippedSkill } from "@metier/sdk";
import type { Plan } from "./plans.ts";

/**
 * One plan from a plan for each skill. A skill that cannot be changed is left out, with the reason. Each change is
 * applied whole, one after another, and the first that fails stops the rest.
 */
export async function planSeveral(
  verb: string,
  ids: readonly string[],
  planOne: (id: string) => Promise<ChangePlan>,
): Promise<Plan> {
  const plans: ChangePlan[] = [];
  const skipped: SkippedSkill[] = [];
  // Members go before their parent, whose removal would rename them.
  for (const id of [...new Set(ids)].sort().reverse()) {
    const plan = await planOne(id).catch((error) => void skipped.push({ id, ...describeError(error) }));
    if (plan?.blocked)
      skipped.push({
        id,
        code: "blocked",
        message: `The gate blocks ${id}.`,
        findings: plan.findings,
        digest: plan.digest,
      });
    else if (plan && !plan.unchanged) plans.push(plan);
  }
  const inOrder = plans.toReversed();
  return {
    preview: {
      summary: `${verb} ${plans.length} skill${plans.length === 1 ? "" : "s"}`,
      blocks: inOrder.flatMap(({ preview }) => preview.blocks ?? []),
    },
    skills: inOrder.flatMap(({ skills }) => skills),
    skipped,
    unchanged: plans.length === 0,
    async apply() {
      for (const plan of plans) await plan.apply();
    },
  };
}
