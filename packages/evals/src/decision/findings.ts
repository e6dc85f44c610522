import type { Comparison } from "./compare.ts";
import { ALPHA, MIN_CASES } from "./levels.ts";

/** Why the change's own cases settle nothing, and what would settle them. */
export function openQuestion(own: Comparison, alpha: number): string {
  if (own.cases < MIN_CASES)
    return `Fewer than ${MIN_CASES} cases can never be significant as a gain, and this has ${own.cases}. Add cases; about 10 find a large gain.`;
  if (own.baselineScore === 1 && own.candidateScore === 1)
    return "Both arms pass every case. Add cases that the baseline fails, or do without the change.";
  if (own.baselineScore === 0 && own.candidateScore === 0)
    return "Both arms fail every case. Read a transcript: the cases may ask for what a run cannot do.";
  const p = Math.min(own.pBetter, own.pWorse);
  const measured = `No significant difference: ${figures(own, p)}.`;
  if (p <= ALPHA)
    return `${measured} After looks at earlier rounds it takes p ≤ ${alpha.toFixed(3)}. More cases would settle it.`;
  if (own.better + own.worse < MIN_CASES)
    return `${measured} The arms must differ on at least ${MIN_CASES} cases; add some that need the change.`;
  return `${measured} More cases would settle it sooner than more repeats.`;
}

/** A loss on a few cases that their repeats, with this `p`, do not yet tell from chance. */
export function openLoss(own: Comparison, p: number): string {
  const [before, after] = [own.baselineScore, own.candidateScore].map((score) => Math.round(score * 100));
  return `The score fell from ${before}% to ${after}%: ${figures(own, p)}. So few runs cannot tell harm from chance; run more repeats.`;
}

/** A comparison in a few words: "+40 points, 6 of 6 cases better and 0 worse (p = 0.016)". */
export function figures({ gain, better, worse, cases }: Comparison, p: number): string {
  const points = Math.round(gain * 100);
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  return `${points > 0 ? "+" : ""}${points} points, ${better} of ${cases} cases better and ${worse} worse (${chance})`;
}
