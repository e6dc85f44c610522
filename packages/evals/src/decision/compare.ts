import { lowerBound, signFlip } from "./sign-flip.ts";

/** How one arm did on one case. Runs that erred are in neither count. */
export interface Tally {
  passed: number;
  graded: number;
}

/** A tally, with the score of each graded run. */
export interface ScoredTally extends Tally {
  scores: number[];
}

/** Both arms' results on one case. */
export interface CaseTally {
  id: string;
  category?: string;
  baseline: ScoredTally;
  candidate: ScoredTally;
}

/** Two arms over a group of cases. Each case weighs the same, and rates and scores run from 0 to 1. */
export interface Comparison {
  /** Those that were graded in both arms. */
  cases: number;
  better: number;
  worse: number;
  baselineRate: number;
  candidateRate: number;
  baselineScore: number;
  candidateScore: number;
  /** In score. */
  gain: number;
  /** The chance of such a gain, and of such a loss, if the arms were alike. */
  pBetter: number;
  pWorse: number;
}

/** Whether a case says anything: it needs a graded run in each arm. */
export function isPaired({ baseline, candidate }: CaseTally): boolean {
  return baseline.graded > 0 && candidate.graded > 0;
}

/** The share of graded runs that passed; 0 of none. */
export function rateOf({ passed, graded }: Tally): number {
  return graded ? passed / graded : 0;
}

/** The mean, without the noise in the last digits that would make 10 points 9.999; 0 of none. */
export function mean(values: readonly number[]): number {
  const exact = values.reduce((a, b) => a + b, 0) / (values.length || 1);
  const short = Math.round(exact * 1e6) / 1e6;
  return Math.abs(exact - short) < 1e-12 ? short + 0 : exact;
}

/** Compares the arms' scores case by case. */
export function compare(tallies: readonly CaseTally[]): Comparison {
  const cases = tallies.filter(isPaired);
  const { differences } = wholeDifferences(cases);
  return {
    cases: cases.length,
    better: differences.filter((difference) => difference > 0).length,
    worse: differences.filter((difference) => difference < 0).length,
    baselineRate: mean(cases.map(({ baseline }) => rateOf(baseline))),
    candidateRate: mean(cases.map(({ candidate }) => rateOf(candidate))),
    baselineScore: mean(cases.map(({ baseline }) => mean(baseline.scores))),
    candidateScore: mean(cases.map(({ candidate }) => mean(candidate.scores))),
    gain: mean(cases.map(differenceOf)),
    pBetter: signFlip(differences),
    pWorse: signFlip(differences.map((difference) => -difference)),
  };
}

/** The gains that the test cannot rule out at level `alpha`. It leaves out 0 just when the result is significant. */
export function gainInterval(tallies: readonly CaseTally[], alpha: number): { low: number; high: number } {
  const cases = tallies.filter(isPaired);
  const { differences, scale } = wholeDifferences(cases);
  const mirrored = differences.map((difference) => -difference);
  const gain = mean(cases.map(differenceOf));
  return {
    low: Math.min(gain, lowerBound(differences, scale, alpha) / scale),
    high: Math.max(gain, 0 - lowerBound(mirrored, scale, alpha) / scale),
  };
}

/** Rounds a gain and a loss of one size to the same number of steps. */
export function toSteps(difference: number, scale: number): number {
  return Math.sign(difference) * Math.round(Math.abs(difference) * scale + 1e-9);
}

function differenceOf({ baseline, candidate }: CaseTally): number {
  return mean(candidate.scores) - mean(baseline.scores);
}

/** Differences in whole steps of `1 / scale`, so that ties are exact. Up to six criteria a case need no rounding. */
function wholeDifferences(cases: readonly CaseTally[]): { differences: number[]; scale: number } {
  const scale =
    60 * Math.max(1, ...cases.flatMap(({ baseline, candidate }) => [baseline.graded, candidate.graded]));
  return { differences: cases.map((tally) => toSteps(differenceOf(tally), scale)), scale };
}
