import type { Report } from "@metier/evals";
import type { ImproveAim } from "../improvement.ts";

/** Whether the held-out comparison earns the edits their place, and why. */
export function judge(
  aim: ImproveAim,
  report: Report,
  maxLoss: number,
): { holds: boolean; reasons: string[] } {
  const { recommendation, reasons, gain, baseline } = report;
  const [finding, ...objections] = reasons;
  const said = (holds: boolean, first = finding): { holds: boolean; reasons: string[] } => ({
    holds,
    reasons: [`On the held-out ${aim === "triggers" ? "queries" : "cases"}: ${first}`, ...objections],
  });
  if (aim !== "shorter" || recommendation === "revert") return said(recommendation === "promote");
  if (baseline.score === 0)
    return said(false, "The skill fails them all as it is, so they cannot show a loss.");

  const interval = `the 80% interval of the change is ${points(gain.low)} to ${points(gain.high)} points`;
  const loss = `A loss of ${Math.round(maxLoss * 100)} points`;
  return gain.low > -maxLoss
    ? said(objections.length === 0, `${loss} is ruled out: ${interval}.`)
    : said(false, `${loss} is not ruled out: ${interval}. More cases or repeats would narrow it.`);
}

/** A score from 0 to 1, as "67%". */
export function percent(score: number): string {
  return `${Math.round(score * 100)}%`;
}

function points(gain: number): string {
  return `${gain > 0 ? "+" : ""}${Math.round(gain * 100)}`;
}
