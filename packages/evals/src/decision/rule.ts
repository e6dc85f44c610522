import { type CaseTally, type Comparison, compare, isPaired } from "./compare.ts";
import { figures, openLoss, openQuestion } from "./findings.ts";
import { ALPHA, alphaAt, type Look, MIN_CASES } from "./levels.ts";
import { chanceOfLoss } from "./permutation.ts";

const MIN_GAIN = 0.1;
/** Harm shown from repeats is held to what four cases that all agree would show. */
const REPEATS_ALPHA = 2 ** -MIN_CASES;

/** What the evidence says to do with a change. A person decides. */
export type Recommendation = "promote" | "revert" | "review";

/** A recommendation, and why, in sentences for a person. */
export interface Decision {
  recommendation: Recommendation;
  reasons: string[];
  /** Over the change's own cases. */
  comparison: Comparison;
  categories: (Comparison & { category: string })[];
  /** The largest p that was significant at this look. */
  alpha: number;
  /** Of the test that the recommendation rests on, in the gain's own direction. */
  p: number;
  /** Further rounds are not worth their cost. */
  isSettled: boolean;
}

/** The decision rule. `loaded` says whether the candidate ever took up the skill on its own cases. */
export function decide(
  tallies: readonly CaseTally[],
  { loaded, look }: { loaded: boolean; look?: Look },
): Decision {
  const regression = tallies.filter(({ category }) => category !== undefined);
  const ownCases = tallies.filter(({ category }) => category === undefined);
  const own = compare(ownCases);
  const alpha = alphaAt(look, ownCases.length);
  const categories = [...new Set(regression.flatMap(({ category }) => category ?? []))].map((category) => ({
    category,
    ...compare(regression.filter((tally) => tally.category === category)),
  }));
  const objections = regressionObjections(regression, categories);
  if (!loaded)
    objections.push(
      "The candidate never loaded the skill, so its body was not tested. Make its description say when to use it.",
    );

  const isLastLook = !look || look.round >= look.maxRounds;
  const pRepeats = lossFromRepeats(ownCases, own, isLastLook);
  const isHarmful = pRepeats !== undefined && pRepeats <= Math.min(alpha, REPEATS_ALPHA);
  const [isBetter, isWorse] = [own.pBetter <= alpha, own.pWorse <= alpha];
  // A gain that is still to be shown may yet stand against a category's loss.
  const harmsOthers =
    categories.some(({ pWorse }) => pWorse <= alpha) && !isBetter && (isLastLook || own.gain <= 0);
  const isEarned = isBetter && own.gain >= MIN_GAIN && objections.length === 0;
  const recommendation = isWorse || isHarmful || harmsOthers ? "revert" : isEarned ? "promote" : "review";

  const finding = (): string => {
    if (isWorse) return `Significantly worse: ${figures(own, own.pWorse)}.`;
    if (isHarmful)
      return `Significantly worse on these very cases, by their repeats: ${figures(own, pRepeats)}.`;
    if (pRepeats !== undefined) return openLoss(own, pRepeats);
    if (!isBetter) return openQuestion(own, alpha);
    return own.gain >= MIN_GAIN
      ? `Significantly better: ${figures(own, own.pBetter)}.`
      : `Better, but by less than 10 points: ${figures(own, own.pBetter)}. Weigh that against its tokens.`;
  };
  return {
    recommendation,
    reasons: [finding(), ...objections],
    comparison: own,
    categories,
    alpha,
    p: isHarmful ? pRepeats : Math.min(own.pBetter, own.pWorse),
    isSettled:
      recommendation === "revert" ||
      (recommendation === "promote" && categories.every(({ gain }) => gain >= 0)) ||
      tallies.every(isAlwaysAlike),
  };
}

/** Where too few cases differ for the test on cases, the chance of their loss by the test on runs. */
function lossFromRepeats(
  cases: readonly CaseTally[],
  own: Comparison,
  isLastLook: boolean,
): number | undefined {
  if (own.gain >= 0 || own.better + own.worse >= MIN_CASES) return undefined;
  // In a larger suite the early looks belong to the test on cases, and a small loss on the whole is left to a person.
  if (cases.length >= MIN_CASES && (!isLastLook || own.gain > -MIN_GAIN)) return undefined;
  return chanceOfLoss(cases.filter(isPaired));
}

function regressionObjections(
  regression: readonly CaseTally[],
  categories: Decision["categories"],
): string[] {
  return [
    ...categories
      .filter(({ pWorse }) => pWorse <= ALPHA)
      .map(
        (group) =>
          `Regression category "${group.category}" is significantly worse: ${figures(group, group.pWorse)}.`,
      ),
    ...regression
      .filter(hasFallen)
      .map(({ id }) => `Regression case ${id} fell from always passing to always failing.`),
    ...regression
      .filter((tally) => !isPaired(tally))
      .map(
        ({ id }) => `Regression case ${id} has no result in one arm or both, so harm there is not ruled out.`,
      ),
  ];
}

function hasFallen(tally: CaseTally): boolean {
  return isPaired(tally) && tally.baseline.passed === tally.baseline.graded && tally.candidate.passed === 0;
}

/** Every run of the case, two or more in each arm, had one and the same score. */
function isAlwaysAlike({ baseline, candidate }: CaseTally): boolean {
  return (
    Math.min(baseline.graded, candidate.graded) > 1 &&
    new Set([...baseline.scores, ...candidate.scores]).size === 1
  );
}
