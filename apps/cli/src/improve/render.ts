import type { Improvement, ImproveRound } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { oneLine, plural, thousands } from "../terminal/text.ts";
import { percent } from "../verify/figures.ts";

const PAINT = { improved: color.green, unchanged: color.yellow };
const OUTCOMES = { kept: "kept", "no-gain": "not kept", refused: "refused" };

/** What was tried, and what the held-out cases made of it. The outcome comes last, where the eye ends up. */
export function renderImprovement(result: Improvement): string[] {
  const { id, outcome, model, editor, tokens, editorTokens, rounds, reasons, warnings, stored } = result;
  return [
    `${color.bold(id)} ${color.dim(`on ${model} · edited by ${editor} · ${plural(tokens, "token")}, ${thousands(editorTokens)} of them the editor's`)}`,
    ...(stored ? [color.dim("Found earlier; nothing has changed since. --force starts over.")] : []),
    "",
    ...rounds.flatMap((round) => [
      round.outcome === "kept" ? color.green(roundLine(round)) : roundLine(round),
      ...(round.why ? [color.dim(`  ${oneLine(round.why)}`)] : []),
    ]),
    ...(rounds.length > 0 ? [""] : []),
    ...table(scoreRows(result), ["", "before", "after"]),
    "",
    ...warnings.map((warning) => `${color.yellow("note:")} ${warning}`),
    color.bold(`${id}: ${PAINT[outcome](outcome)}`),
    ...reasons.map((reason) => `  ${reason}`),
  ];
}

/** What came of a round, in a line. */
export function roundLine({ round, outcome, reason, score = 0 }: ImproveRound): string {
  return `Round ${round}: ${OUTCOMES[outcome]}. ${oneLine(reason ?? `The working cases scored ${percent(score)}.`)}`;
}

function scoreRows({ aim, working, heldOut, triggers, report, size }: Improvement): string[][] {
  const row = (name: string, ...rates: (number | null)[]): string[] => [
    name,
    ...rates.map((rate) => (rate === null ? "-" : percent(rate))),
  ];
  const noun = aim === "triggers" ? "queries" : "cases";
  return [
    row(`${working.cases} working ${noun}`, working.before, working.after),
    row(
      `${heldOut.cases} held-out ${noun}${report ? `, use ${heldOut.uses}` : ""}`,
      heldOut.before,
      heldOut.after,
    ),
    ...(triggers
      ? [
          row("held-out precision", triggers.before.precision, triggers.after.precision),
          row("held-out recall", triggers.before.recall, triggers.after.recall),
        ]
      : []),
    ...(report?.categories ?? []).map((group) =>
      row(`regression: ${group.category}`, group.baselineScore, group.candidateScore),
    ),
    ["characters", thousands(size.before), thousands(size.after)],
  ];
}
