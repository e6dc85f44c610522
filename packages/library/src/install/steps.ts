import { describeError } from "@metier/core";
import type { SkillEdit } from "../apply/intent.ts";
import type { PlanContext } from "../changes/context.ts";
import { planChange } from "../changes/plan.ts";
import { blockedMessage } from "../changes/preview.ts";
import type { ChangePlan } from "../changes/types.ts";
import type { InstallPlan, LandingOptions, SkippedSkill } from "./types.ts";

/** The edits for one skill and its members, applied all or none. With no edits, it is up to date. */
export interface Step {
  id: string;
  edits: SkillEdit[];
  notes: string[];
}

/** The result of checking one skill. */
export type Outcome = Step | SkippedSkill;

const NAMES_IN_SUMMARY = 5;

/** One skill's failure is reported, and does not hold up the others. */
export async function attempt(id: string, work: () => Promise<Step>): Promise<Outcome> {
  return work().catch((error) => ({ id, ...describeError(error) }));
}

/** One plan for all the steps that the gate lets through. */
export async function planSteps(
  context: PlanContext,
  action: "install" | "update" | "sync",
  outcomes: readonly Outcome[],
  { accept }: LandingOptions,
): Promise<InstallPlan> {
  const plan = (steps: readonly Step[]): Promise<ChangePlan> =>
    planChange(context, {
      action,
      author: "install",
      accept,
      edits: steps.flatMap(({ edits }) => edits),
      summary: summaryOf(action, steps),
      notes: [...new Set(steps.flatMap(({ notes }) => notes))],
    });
  const steps = outcomes.filter((outcome) => "edits" in outcome);
  const wanted = steps.filter(({ edits }) => edits.length > 0);
  const whole = await plan(wanted);
  const blocked = whole.skills.filter((skill) => skill.blocked);
  const having = ({ edits }: Step, skills: { id: string }[]) =>
    edits.some(({ state }) => skills.some(({ id }) => id === state.skill.id));
  const passing = wanted.filter((step) => !having(step, blocked));
  const changed = whole.skills.filter(({ unchanged }) => !unchanged);
  return {
    ...(whole.blocked && passing.length > 0 ? await plan(passing) : whole),
    current: steps.filter((step) => !having(step, changed)).map(({ id }) => id),
    skipped: [
      ...outcomes.filter((outcome) => "code" in outcome),
      ...blocked.map((skill) => {
        const { id, findings, digest } = skill;
        const family = wanted.find((step) => step.edits.length > 1 && having(step, [skill]));
        const message = blockedMessage(
          skill,
          family ? `${family.id} is left out with all its members` : "it is left out",
        );
        return { id, code: "blocked", message, findings, digest };
      }),
    ],
  };
}

function summaryOf(action: string, steps: readonly Step[]): string {
  const what =
    steps.length > NAMES_IN_SUMMARY ? `${steps.length} skills` : steps.map(({ id }) => id).join(", ");
  return `${action.charAt(0).toUpperCase()}${action.slice(1)} ${what || "nothing"}`;
}
