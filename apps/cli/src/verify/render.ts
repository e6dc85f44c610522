import type { ArmReport, CaseReport, RunResult, Verdict, VerifyFailure } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { ago, plural, shortPath, thousands } from "../terminal/text.ts";
import { renderCriteria } from "./criteria.ts";
import { baselineName, percent, points, seconds } from "./figures.ts";

/** The colour of each recommendation. */
export const PAINT = { promote: color.green, revert: color.red, review: color.yellow };
const MARK = { passed: color.green("✓"), failed: color.red("✗"), error: color.yellow("!") };
const MOST_MARKS = 10;
const PROMPT_LENGTH = 100;

/** One skill's report. The recommendation comes last, where the eye ends up. */
export function renderVerdict(verdict: Verdict): string[] {
  const { id, outcome, recommendation, reasons, skipped, warnings } = verdict;
  return [
    ...(outcome === "measured" ? renderEvidence(verdict) : []),
    ...skipped.map((each) => `${color.yellow("skipped:")} case ${each.id}. ${each.reason}`),
    ...warnings.map((warning) => `${color.yellow("note:")} ${warning}`),
    `${color.bold(`${id}: ${PAINT[recommendation](recommendation)}`)}`,
    ...[...reasons, ...recordNote(verdict)].map((reason) => `  ${reason}`),
  ];
}

/** Several skills, a line each, with the reasons below. */
export function renderResults(results: readonly (Verdict | VerifyFailure)[]): string[] {
  return results.flatMap((result) => {
    if ("error" in result)
      return [
        color.bold(`${result.id}: ${color.red("no verdict")}`),
        result.error.message.replace(/^/gm, "  "),
      ];
    const { outcome, baseline, candidate, stored, createdAt, agent, agentVersion } = result;
    const on = agent !== "metier" && agentVersion ? ` on ${agent} ${agentVersion}` : "";
    const rates = `score ${percent(baseline.score)} → ${percent(candidate.score)}${on}${stored ? `, verified ${ago(createdAt)}` : ""}`;
    return [
      `${color.bold(`${result.id}: ${PAINT[result.recommendation](result.recommendation)}`)}${outcome === "measured" || outcome === "recorded" ? color.dim(` (${rates})`) : ""}`,
      ...[
        ...result.reasons,
        ...result.skipped.map(({ id, reason }) => `Skipped case ${id}. ${reason}`),
        ...result.warnings,
        ...recordNote(result),
      ].map((line) => `  ${line}`),
    ];
  });
}

function recordNote({ outcome, recordedIn }: Verdict): string[] {
  return recordedIn && outcome === "measured"
    ? [`Recorded in ${shortPath(recordedIn)}. Commit it with the skill.`]
    : [];
}

function renderEvidence(verdict: Verdict): string[] {
  const { id, against, model, grader, repeats, maxRepeats, baseline, candidate, gain, cases } = verdict;
  const both = (name: string, value: (arm: ArmReport) => string): string[] => [
    name,
    value(baseline),
    value(candidate),
  ];
  const reused = cases.flatMap((each) => each.baseline.runs).filter((run) => run.reused).length;
  const setup = [
    verdict.agent !== "metier" && verdict.agent && `${verdict.agent} ${verdict.agentVersion}`,
    model,
    grader && grader !== model && `graded by ${grader}`,
    `${plural(repeats, "run")} a case in each arm`,
    repeats < maxRepeats && `settled after round ${repeats} of ${maxRepeats}`,
    reused > 0 && `${plural(reused, "baseline run")} reused`,
  ];
  return [
    `${color.bold(id)} against ${baselineName(against)}`,
    color.dim(setup.filter(Boolean).join(" · ")),
    ...(verdict.stored
      ? [color.dim(`Verified ${ago(verdict.createdAt)}; nothing has changed since. --force runs it again.`)]
      : []),
    "",
    ...table(cases.map(caseRow), ["case", "baseline", "candidate", "prompt"]),
    "",
    ...renderCriteria(verdict),
    ...table(
      [
        both("score", ({ score }) => percent(score)),
        both("pass rate", ({ passRate }) => percent(passRate)),
        both("loaded the skill", ({ loadRate }) => percent(loadRate)),
        both("tokens a run", ({ tokens, runs }) => thousands(tokens / (runs || 1))),
        ...(candidate.costUsd === undefined
          ? []
          : [both("list price a run", ({ costUsd = 0, runs }) => `$${(costUsd / (runs || 1)).toFixed(3)}`)]),
        both("time a run", ({ durationMs, runs }) => seconds(durationMs / (runs || 1))),
        ...verdict.categories.map((group) => [
          `regression: ${group.category}`,
          percent(group.baselineScore),
          percent(group.candidateScore),
        ]),
      ],
      ["", "baseline", "candidate"],
    ),
    "",
    `Gain: ${points(gain.mean)} points (80% interval: ${points(gain.low)} to ${points(gain.high)})`,
    color.dim(`Read a case's runs with: metier skill verify ${id} --transcripts <case>`),
    "",
  ];
}

function caseRow({ id, baseline, candidate, prompt }: CaseReport): string[] {
  const cell = ({ score, graded, runs }: CaseReport["baseline"]): string =>
    `${(graded ? percent(score) : "-").padStart(4)} ${runs.length <= MOST_MARKS ? runs.map(markOf).join("") : ""}`;
  const characters = [...prompt];
  const start =
    characters.length > PROMPT_LENGTH ? `${characters.slice(0, PROMPT_LENGTH).join("")}…` : prompt;
  return [id, cell(baseline), cell(candidate), start];
}

/** A run that met some of its criteria is neither a pass nor a plain failure. */
function markOf({ status, score }: RunResult): string {
  return status === "failed" && score ? "◐" : MARK[status];
}
