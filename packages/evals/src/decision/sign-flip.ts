/**
 * The exact one-sided sign-flip test on whole-number differences: the chance of a sum at least this large,
 * were each difference as likely to have had the other sign.
 */
export function signFlip(differences: readonly number[]): number {
  const sizes = differences.filter((difference) => difference !== 0).map(Math.abs);
  const against = differences.reduce((sum, difference) => sum + Math.max(0, -difference), 0);
  // A flip does at least as well if its negative differences add up to no more. `chance[n]`: they add up to n.
  const chance = new Float64Array(against + 1);
  chance[0] = 1;
  for (const size of sizes)
    for (let sum = against; sum >= 0; sum--)
      chance[sum] = ((chance[sum] ?? 0) + (sum >= size ? (chance[sum - size] ?? 0) : 0)) / 2;
  return Math.min(
    1,
    chance.reduce((total, part) => total + part, 0),
  );
}

/** The smallest mean difference, from `-scale` up, that the test does not rule out as too low at level `alpha`. */
export function lowerBound(differences: readonly number[], scale: number, alpha: number): number {
  let [low, high] = [-scale, scale];
  while (low < high) {
    const shift = Math.floor((low + high) / 2);
    if (signFlip(differences.map((difference) => difference - shift)) <= alpha) low = shift + 1;
    else high = shift;
  }
  return low;
}
