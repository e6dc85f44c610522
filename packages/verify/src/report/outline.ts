import type { ArmReport, CriterionReport } from "@metier/evals";
import type { Against, Verdict, VerifyFailure } from "../types.ts";

// What the Markdown and the HTML both say, as plain text.

/** What verifying one skill came to. */
export type Result = Verdict | VerifyFailure;

/** Rows of text, the first of which is the head. */
export type Rows = string[][];

export const TITLE = "Skill verification";
export const NOTHING_VERIFIED = "There was no skill to verify.";

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** A difference of scores in points, with its sign. */
export function points(gain: number): string {
  const rounded = Math.round(gain * 100);
  return `${rounded > 0 ? "+" : ""}${rounded}`;
}

export function recommendationOf(result: Result): string {
  return "error" in result ? "no verdict" : result.recommendation;
}

/** Whether a result has scores. */
function isScored(result: Result): result is Verdict {
  return isMeasured(result) || (!("error" in result) && result.outcome === "recorded");
}

/** Whether a result has cases and runs too. */
export function isMeasured(result: Result): result is Verdict & { outcome: "measured" } {
  return !("error" in result) && result.outcome === "measured";
}

/** A row for each skill. */
export function summaryRows(results: readonly Result[]): Rows {
  const figures = ({ baseline, candidate, gain }: Verdict): string[] => [
    percent(baseline.score),
    percent(candidate.score),
    `${points(gain.mean)} (${points(gain.low)} to ${points(gain.high)})`,
  ];
  return [
    ["Skill", "Recommendation", "Baseline", "Candidate", "Gain (80% interval)", "Measured on"],
    ...results.map((result) => [
      result.id,
      recommendationOf(result),
      ...(isScored(result) ? [...figures(result), subjectOf(result)] : ["", "", "", ""]),
    ]),
  ];
}

/** The reasons for a recommendation, and all that a reader should weigh against it. */
export function notesOf(result: Result): string[] {
  if ("error" in result) return [result.error.message];
  const { reasons, skipped, warnings } = result;
  return [...reasons, ...skipped.map(({ id, reason }) => `Skipped case ${id}. ${reason}`), ...warnings];
}

/** How a verdict was measured, in a sentence. */
export function methodOf(verdict: Verdict): string {
  const { against, model, grader, repeats, maxRepeats, createdAt } = verdict;
  const graded = grader && grader !== model ? `, graded by ${grader}` : "";
  const rounds =
    repeats < maxRepeats ? `settled after round ${repeats} of ${maxRepeats}` : `${repeats} × each case`;
  return `Measured against ${baselineName(against)} on ${subjectOf(verdict)}${graded} (${rounds}, ${createdAt.slice(0, 10)}).`;
}

/** Both arms' totals. */
export function totalRows({ baseline, candidate, categories }: Verdict): Rows {
  const both = (name: string, value: (arm: ArmReport) => string): string[] => [
    name,
    value(baseline),
    value(candidate),
  ];
  return [
    ["", "Baseline", "Candidate"],
    both("Score", ({ score }) => percent(score)),
    both("Met every criterion", ({ passRate }) => percent(passRate)),
    both("Loaded the skill", ({ loadRate }) => percent(loadRate)),
    both("Tokens a run", ({ tokens, runs }) => Math.round(tokens / (runs || 1)).toLocaleString("en")),
    both("Time a run", ({ durationMs, runs }) => `${(durationMs / (runs || 1) / 1000).toFixed(1)} s`),
    ...categories.map(({ category, baselineScore, candidateScore }) => [
      `Regression: ${category}`,
      percent(baselineScore),
      percent(candidateScore),
    ]),
  ];
}

/** A row for each criterion. */
export function criterionRows({ criteria }: Verdict): Rows {
  const tally = ({ passed, graded }: CriterionReport["baseline"]): string =>
    graded ? `${passed}/${graded}` : "";
  return [
    ["Case", "Criterion", "Baseline", "Candidate", "Both arms"],
    ...criteria.map(({ caseId, criterion, required, baseline, candidate, always }) => [
      caseId,
      `${required ? "(required) " : ""}${criterion}`,
      tally(baseline),
      tally(candidate),
      always ? `always ${always}` : "",
    ]),
  ];
}

function subjectOf({ agent = "metier", agentVersion, model }: Verdict): string {
  return agent === "metier" ? `${model}` : `${[agent, agentVersion].join(" ").trim()} with ${model}`;
}

function baselineName(against: Against): string {
  if (against.kind === "version") return `version ${against.version}`;
  if (against.kind === "shadowed") return `${against.path}, which it shadows,`;
  return against.kind === "ref" ? `its content at ${against.ref}` : "the library without it";
}
