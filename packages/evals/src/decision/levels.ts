/** The most that the chance of a false `promote`, or of a false loss, may be over all looks at one experiment. */
export const ALPHA = 0.1;
/** The fewest cases that can be significant: all of them better is a chance of one in 16. */
export const MIN_CASES = Math.ceil(-Math.log2(ALPHA));

/** What a look before the last round may use of `ALPHA`: six cases that all agree. */
const EARLY_ALPHA = 1 / 64;
const EARLY_LOOKS = 2;

/** Where an experiment that runs in rounds stands. A round runs each case once in each arm. */
export interface Look {
  round: number;
  maxRounds: number;
}

/**
 * The largest p that is significant at a look. The first two rounds get a small part of `ALPHA` each, and the last
 * round gets the rest, so that the parts add up to it. Without a `look`, there is only one, and it gets all.
 */
export function alphaAt(look: Look | undefined, cases: number): number {
  if (!look) return ALPHA;
  // Four or five cases could never reach the early level, so they lose nothing to it.
  const canStopEarly = cases < MIN_CASES || 2 ** -cases <= EARLY_ALPHA;
  const earlyLooks = canStopEarly ? Math.min(EARLY_LOOKS, look.maxRounds - 1) : 0;
  if (look.round >= look.maxRounds) return ALPHA - earlyLooks * EARLY_ALPHA;
  return look.round <= earlyLooks ? EARLY_ALPHA : 0;
}
