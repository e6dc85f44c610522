import type { EvalCase } from "@metier/evals";
import type { Attempt, Improvement, SearchEnd } from "../improvement.ts";
import { type Job, nextCommand } from "../verification/job.ts";
import { textOf } from "./edits.ts";
import type { ImproveInputs } from "./inputs.ts";
import { judge, percent } from "./judge.ts";
import { bestDraft } from "./search.ts";
import { triggerRates } from "./triggers.ts";

const ENDINGS: Record<SearchEnd, (improve: string) => string> = {
  rounds: () => "The search used all of its rounds.",
  stalled: () => "The search ended when several rounds in a row kept nothing.",
  tokens: () => "The search ended early, to leave tokens for the held-out comparison.",
  "all-pass": () => "Every working case passes, so there is no failure left to learn from.",
  "not-loaded": (improve) =>
    `No run loaded the skill, so no edit of its body can help. Try: ${improve} --triggers`,
};

interface Circumstances extends Pick<Improvement, "editor" | "stored"> {
  maxLoss: number;
  /** Of the held-out cases, by other attempts. */
  uses: number;
  /** What to say of the token ceiling, if it was reached. */
  ceiling?: string;
}

/** An attempt as it is reported. */
export function resultOf(
  job: Job,
  inputs: ImproveInputs,
  attempt: Attempt,
  circumstances: Circumstances,
): Improvement {
  const { skill, start, working, heldOut } = inputs;
  const { rounds, report, startScore = null, end, tokens, editorTokens } = attempt;
  const { editor, stored, maxLoss, ceiling } = circumstances;
  const kept = rounds.filter(({ outcome }) => outcome === "kept");
  const uses = circumstances.uses + Number(attempt.usedHeldOut ?? false);
  const modelWritten = [...working, ...heldOut].filter((each) => each.modelWritten).length;
  const reasons = [
    ceiling,
    ...(report ? judge(start.aim, report, maxLoss).reasons : []),
    rounds.length > 0 && `Proposals kept on the working cases: ${kept.length} of ${rounds.length}.`,
    end && ENDINGS[end](nextCommand(job, "improve", skill.id)),
  ];
  return {
    id: skill.id,
    path: skill.path,
    aim: start.aim,
    outcome: attempt.offered ? "improved" : "unchanged",
    reasons: reasons.filter((each) => typeof each === "string"),
    heldOut: {
      ...listed(heldOut),
      before: report?.baseline.score ?? null,
      after: report?.candidate.score ?? null,
      uses,
    },
    working: { ...listed(working), before: startScore, after: kept.at(-1)?.score ?? startScore },
    rounds,
    report,
    triggers:
      report && start.aim === "triggers"
        ? {
            before: triggerRates(heldOut, report, "baseline"),
            after: triggerRates(heldOut, report, "candidate"),
          }
        : undefined,
    size: { before: textOf(start).length, after: textOf(bestDraft(start, rounds)).length },
    modelWritten,
    model: job.runner.model().id,
    editor,
    tokens,
    editorTokens,
    stored,
    unfinished: ceiling !== undefined,
    warnings: [...inputs.warnings, ...cautionsOf(job, inputs, { uses: report ? uses : 0, modelWritten })],
  };
}

function cautionsOf(
  { permissions }: Job,
  { start, working, heldOut, skipped }: ImproveInputs,
  { uses, modelWritten }: { uses: number; modelWritten: number },
): string[] {
  const cautions = [
    ...skipped.map(({ id, reason }) => `Skipped case ${id}. ${reason}`),
    uses > 1 && `This is use ${uses} of these held-out cases. Retries inflate luck, so add new cases.`,
    start.aim === "shorter" &&
      uses > 0 &&
      `Harm to as many as ${percent(unseenShare(heldOut.length))} of tasks can miss all ${heldOut.length} held-out cases. Read the cuts for what they do not test.`,
    modelWritten > 0 &&
      `${modelWritten} of ${working.length + heldOut.length} cases are model-written. They are only as good as your review of them.`,
    start.aim === "triggers" &&
      heldOut.every(({ load }) => load?.expected) &&
      'No held-out query must leave the skill unloaded, so precision was not tested. Add some with "should_trigger": false.',
    permissions.shell === "unsandboxed" &&
      "Commands ran without a sandbox, so a run could have read the eval files.",
  ];
  return cautions.filter((each) => typeof each === "string");
}

/** The largest share of tasks that so many cases miss altogether one time in ten. */
function unseenShare(cases: number): number {
  return 1 - 0.1 ** (1 / cases);
}

function listed(cases: readonly EvalCase[]): { cases: number; ids: string[] } {
  return { cases: cases.length, ids: cases.map(({ id }) => id) };
}
