import { type CaseTally, toSteps } from "./compare.ts";

const SCALE = 600;

/** The chance of each whole-number value. */
type Distribution = Map<number, number>;

/**
 * The exact one-sided permutation test on runs: the chance of a loss at least this large, were each case's runs dealt
 * to the arms at random. It speaks of these very cases, and of no others. Cases that tie are left out.
 */
export function chanceOfLoss(cases: readonly CaseTally[]): number {
  let totals: Distribution = new Map([[0, 1]]);
  let observed = 0;
  for (const { baseline, candidate } of cases) {
    const [before = [], after = []] = [baseline, candidate].map(({ scores }) =>
      scores.map((score) => Math.round(score * 60)),
    );
    const all = sum(before) + sum(after);
    const differenceAt = (dealt: number): number =>
      toSteps((dealt / after.length - (all - dealt) / before.length) / 60, SCALE);
    if (differenceAt(sum(after)) === 0) continue;
    observed += differenceAt(sum(after));

    const deals = [...subsetSums([...before, ...after], after.length)].filter(
      ([dealt]) => differenceAt(dealt) !== 0,
    );
    const ways = sum(deals.map(([, count]) => count));
    const next: Distribution = new Map();
    for (const [dealt, count] of deals)
      for (const [total, chance] of totals) add(next, total + differenceAt(dealt), (chance * count) / ways);
    totals = next;
  }
  return sum([...totals].map(([total, chance]) => (total <= observed ? chance : 0)));
}

/** In how many ways `size` of the values add up to each sum. */
function subsetSums(values: readonly number[], size: number): Distribution {
  const bySize = Array.from(
    { length: size + 1 },
    (_, taken): Distribution => new Map(taken === 0 ? [[0, 1]] : []),
  );
  for (const value of values)
    for (const [taken, sums] of [...bySize.entries()].reverse())
      for (const [total, ways] of bySize[taken - 1] ?? []) add(sums, total + value, ways);
  return bySize[size] ?? new Map();
}

function add(distribution: Distribution, value: number, amount: number): void {
  distribution.set(value, (distribution.get(value) ?? 0) + amount);
}

function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
