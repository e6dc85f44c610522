import { compare } from "./compare.ts";
import { decide } from "./rule.ts";

const ROUNDS = 3;
const CONCENTRATION = 4;

/** A linear congruential generator: the same skills on every machine. */
function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/**
 * How many criteria one run meets, when it draws one chance for all of them from a Beta around `chance`. That is
 * Pólya's urn: each criterion that holds makes the next more likely to.
 */
function criteriaMet(random, chance, criteria) {
  let met = 0;
  for (let tried = 0; tried < criteria; tried++)
    if (random() < (chance * CONCENTRATION + met) / (CONCENTRATION + tried)) met++;
  return met;
}

/** Each case's chances lie within 15 points of the two means, by the same amount in both arms. */
export const around = (before, after) => (random) => {
  const offset = (random() - 0.5) * 0.3;
  return [before + offset, after + offset];
};

/** Each case's baseline chance is drawn evenly from all that leave room for the effect: from hopeless to easy. */
export const spread = (effect) => (random) => {
  const chance = Math.max(0, -effect) + random() * (1 - Math.abs(effect));
  return [chance, chance + effect];
};

/** Verifies made-up skills. Returns the share that get each recommendation, and the share of the runs that are made. */
export function simulate({ chances, cases, criteria = 1, stopEarly = true, skills, seed = 1 }) {
  const random = seeded(seed);
  const counts = { promote: 0, revert: 0, review: 0, meanHeld: 0, runs: 0 };
  for (let skill = 0; skill < skills; skill++) {
    const scores = Array.from({ length: cases }, () =>
      chances(random).map((chance) =>
        Array.from({ length: ROUNDS }, () => criteriaMet(random, chance, criteria) / criteria),
      ),
    );
    for (let round = stopEarly ? 1 : ROUNDS; ; round++) {
      const tallies = scores.map((arms, index) => {
        const [baseline, candidate] = arms.map((all) => tallyOf(all.slice(0, round)));
        return { id: String(index), baseline, candidate };
      });
      const look = stopEarly ? { round, maxRounds: ROUNDS } : undefined;
      const { recommendation, isSettled } = decide(tallies, { loaded: true, look });
      if (round < ROUNDS && !isSettled) continue;
      counts[recommendation]++;
      counts.runs += round / ROUNDS;
      if (compare(tallies).gain >= 0) counts.meanHeld++;
      break;
    }
  }
  return Object.fromEntries(
    Object.entries(counts).map(([name, count]) => [name, Number((count / skills).toFixed(4))]),
  );
}

function tallyOf(scores) {
  return { scores, graded: scores.length, passed: scores.filter((score) => score === 1).length };
}
