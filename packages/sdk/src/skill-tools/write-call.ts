import { setTimeout as sleep } from "node:timers/promises";
import { describeError, type ToolPlan, type ToolResult, toolError } from "@metier/core";
import { findingLine, type Library } from "@metier/library";
import { maskSecrets } from "@metier/skills";
import { type CallContext, deniedChange } from "./denied-change.ts";
import {
  newRootNote,
  refusedNote,
  replacedNote,
  savedNote,
  shadowedNote,
  unchangedNote,
} from "./write.prompt.ts";

const LONGEST_PAUSE_MS = 2_000;
const MOST_ATTEMPTS = 100;

/** Plans one call of `write_skill` or `edit_skill`. If the skill changes before the plan runs, it gives a new plan to approve. */
export async function planWriteCall(
  context: CallContext,
  input: Parameters<Library["planWrite"]>[0],
  signal: AbortSignal,
  attempt = 0,
): Promise<ToolPlan | ToolResult> {
  const notes =
    attempt > 0 ? ["It changed after the last preview. This is the change from what is there now."] : [];
  const plan = await context.library.planWrite(input, { notes, signal });
  const { id, needsPerson, replaces, newDomain, shadowedBy } = plan;
  const denied = deniedChange(plan.skills, context.mayChange);
  if (denied) return denied;
  if (plan.blocked) return toolError(maskSecrets(refusedNote(plan.findings.map(findingLine))));
  if (plan.unchanged) return { content: unchangedNote(id) };

  const remarks = [
    replaces && !("edit" in input) && replacedNote(id),
    newDomain && newRootNote(newDomain),
    shadowedBy && shadowedNote(shadowedBy),
  ].filter(Boolean);
  return {
    riskLevel: "DESTRUCTIVE",
    ruleVerdict: needsPerson ? "HIGH_RISK" : "UNKNOWN",
    preview: plan.preview,
    async run() {
      try {
        const { skills } = await plan.apply(signal);
        return { content: [...skills.slice(-1).map(savedNote), ...remarks].join(" ") };
      } catch (error) {
        if (describeError(error).code !== "stale-plan" || attempt === MOST_ATTEMPTS) throw error;
        // Writers that lost the same race would otherwise meet again at once.
        await sleep(Math.random() * Math.min(25 * 2 ** attempt, LONGEST_PAUSE_MS), undefined, { signal });
        return planWriteCall(context, input, signal, attempt + 1);
      }
    },
  };
}
