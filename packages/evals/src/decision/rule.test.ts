import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compare, gainInterval } from "./compare.ts";
import { ALPHA, alphaAt } from "./levels.ts";
import { chanceOfLoss } from "./permutation.ts";
import { decide } from "./rule.ts";
import { signFlip } from "./sign-flip.ts";

const tally = (passed, graded) => ({
  passed,
  graded,
  scores: Array.from({ length: graded }, (_, run) => Number(run < passed)),
});
/** `count` cases with these scores in each arm, and no pass. */
const scored = (count, before, after) =>
  cases(count, 0, 0, { graded: before.length }).map((each) => ({
    ...each,
    baseline: { ...each.baseline, scores: before },
    candidate: { ...each.candidate, scores: after },
  }));
/** `count` cases that went from `before` passes to `after`. */
const cases = (count, before, after, { category = undefined, graded = 3 } = {}) =>
  Array.from({ length: count }, (_, index) => ({
    id: `${category ?? "own"}/${index}`,
    category,
    baseline: tally(before, graded),
    candidate: tally(after, graded),
  }));
const decided = (...groups) => decide(groups.flat(), { loaded: true });

describe("the sign-flip test", () => {
  it("agrees with trying every flip", () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: -6, max: 6 }), { maxLength: 9 }), (differences) => {
        const sums = differences.reduce((all, d) => all.flatMap((sum) => [sum + d, sum - d]), [0]);
        expect(signFlip(differences)).toBe(sums.filter((sum) => sum >= sums[0]).length / sums.length);
      }),
    );
  });

  it("stays exact for hundreds of cases", () => {
    expect(signFlip(Array(300).fill(1))).toBe(2 ** -300);
    expect(signFlip([...Array(151).fill(1), ...Array(150).fill(-1)])).toBeCloseTo(0.5, 10);
  });

  it("gives an interval around the gain that leaves out zero just when it is significant", () => {
    const passes = fc.integer({ min: 0, max: 3 });
    fc.assert(
      fc.property(fc.array(fc.tuple(passes, passes), { minLength: 1, maxLength: 12 }), (pairs) => {
        const tallies = pairs.flatMap(([before, after]) => cases(1, before, after));
        const [{ gain, pBetter, pWorse }, { low, high }] = [compare(tallies), gainInterval(tallies, 0.1)];
        expect([low <= gain, gain <= high]).toEqual([true, true]);
        expect([low > 0, high < 0]).toEqual([pBetter <= 0.1, pWorse <= 0.1]);
      }),
    );
  });
});

describe("the recommendation", () => {
  it("promotes a significant gain and reverts a significant loss", () => {
    expect(decided(cases(4, 0, 3))).toMatchObject({
      recommendation: "promote",
      comparison: { pBetter: 1 / 16 },
    });
    expect(decided(cases(4, 3, 1)).recommendation).toBe("revert");
  });

  it("counts cases, not runs", () => {
    expect(decided(cases(3, 0, 20, { graded: 20 }))).toMatchObject({
      recommendation: "review",
      reasons: [expect.stringContaining("Fewer than 4 cases can never be significant")],
    });
  });

  it("asks for 10 points, and takes exactly 10", () => {
    expect(decided(cases(6, 2, 3), cases(14, 3, 3)).recommendation).toBe("promote");
    expect(decided(cases(6, 2, 3), cases(15, 3, 3))).toMatchObject({
      recommendation: "review",
      reasons: [expect.stringContaining("less than 10 points")],
    });
  });

  it("never promotes a skill that was not loaded", () => {
    expect(decide(cases(8, 0, 3), { loaded: false }).recommendation).toBe("review");
  });

  it("holds back a gain that breaks a regression case or category", () => {
    const gain = cases(8, 0, 3);
    expect(decided(gain, cases(1, 3, 1, { category: "git" })).recommendation).toBe("promote");
    for (const [harm, reason] of [
      [cases(1, 3, 0, { category: "git" }), "git/0 fell from always passing"],
      [cases(4, 3, 2, { category: "git" }), '"git" is significantly worse'],
      [cases(1, 0, 0, { category: "git", graded: 0 }), "harm there is not ruled out"],
    ]) {
      const { recommendation, reasons } = decided(gain, harm);
      expect([recommendation, reasons[1]]).toEqual(["review", expect.stringContaining(reason)]);
    }
  });

  it("reverts harm to a category that buys no gain, and promotes nothing for a category's gain", () => {
    expect(decided(cases(5, 2, 2), cases(4, 3, 1, { category: "git" })).recommendation).toBe("revert");
    expect(decided(cases(5, 2, 2), cases(9, 0, 3, { category: "git" })).recommendation).toBe("review");
  });

  it.for([
    [cases(6, 3, 3), "Add cases that the baseline fails"],
    [cases(6, 0, 0), "Read a transcript"],
    [cases(2, 1, 0, { graded: 1 }), "The score fell from 100% to 0%: -100 points"],
    [[...cases(2, 1, 0, { graded: 1 }), ...cases(4, 1, 1, { graded: 1 })], "run more repeats"],
    [[...cases(2, 0, 3), ...cases(4, 3, 3)], "must differ on at least 4 cases"],
    [[...cases(3, 0, 3), ...cases(2, 3, 1)], "More cases would settle it"],
  ])("says what would settle an open question (%#)", ([tallies, advice]) => {
    expect(decided(tallies).reasons[0]).toContain(advice);
  });
});

describe("scores", () => {
  it("decide where no run passes", () => {
    expect(decided(scored(6, [0.2, 0, 0.2], [0.8, 0.8, 0.8]))).toMatchObject({
      recommendation: "promote",
      comparison: { baselineRate: 0, candidateRate: 0, candidateScore: 0.8 },
    });
  });
});

describe("harm shown by repeats", () => {
  it("is tested as dealing the runs in every way would", () => {
    const scores = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 2, maxLength: 2 });
    fc.assert(
      fc.property(fc.array(fc.tuple(scores, scores), { minLength: 1, maxLength: 3 }), (pairs) => {
        const deals = pairs
          .map(([[a, b], [c, d]]) =>
            [c + d - a - b, a + c - b - d, a + d - b - c].flatMap((gain) => [gain, -gain]),
          )
          .filter(([observed]) => observed !== 0)
          .reduce(
            (sums, gains) => sums.flatMap((sum) => gains.filter(Boolean).map((gain) => sum + gain)),
            [0],
          );
        const tallies = pairs.flatMap((arms) =>
          scored(1, ...arms.map((arm) => arm.map((score) => score / 4))),
        );
        expect(chanceOfLoss(tallies)).toBeCloseTo(
          deals.filter((sum) => sum <= deals[0]).length / deals.length,
          9,
        );
      }),
    );
  });

  it.for([
    ["one case that always falls", cases(1, 3, 0), "revert"],
    ["three that lose some criteria", scored(3, [0.8, 1, 0.8], [0.4, 0.6, 0.8]), "revert"],
    ["three of five, where the others tie", [...cases(3, 3, 0), ...cases(2, 3, 3)], "revert"],
    ["one run of each", cases(3, 1, 0, { graded: 1 }), "review"],
    ["one case that may be chance", cases(1, 2, 0), "review"],
    ["one case of twenty", [...cases(1, 3, 0), ...cases(19, 3, 3)], "review"],
  ])("on %s", ([, tallies, recommendation]) => {
    expect(decided(tallies).recommendation).toBe(recommendation);
  });
});

describe("looks between rounds", () => {
  const at = (round, ...groups) => decide(groups.flat(), { loaded: true, look: { round, maxRounds: 3 } });
  const once = { graded: 1 };

  it("never use more than the error rate between them", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 50 }), fc.integer({ min: 1, max: 30 }), (maxRounds, count) => {
        const levels = Array.from({ length: maxRounds }, (_, index) =>
          alphaAt({ round: index + 1, maxRounds }, count),
        );
        expect(levels.reduce((a, b) => a + b)).toBeCloseTo(ALPHA, 12);
      }),
    );
  });

  it("settle only on strong evidence", () => {
    expect(at(1, cases(6, 0, 1, once))).toMatchObject({ recommendation: "promote", isSettled: true });
    expect(at(1, cases(6, 1, 0, once))).toMatchObject({ recommendation: "revert", isSettled: true });
    expect(at(1, cases(5, 0, 1, once), cases(1, 1, 1, once)).isSettled).toBe(false);
    expect(at(3, cases(4, 0, 3), cases(2, 3, 3)).recommendation).toBe("promote");
  });

  it("go on while a regression case is behind", () => {
    expect(
      at(2, cases(6, 0, 2, { graded: 2 }), cases(1, 2, 1, { graded: 2, category: "git" })).isSettled,
    ).toBe(false);
  });

  it("stop when two rounds show the arms alike in every run", () => {
    expect([1, 2].map((graded) => at(graded, cases(6, 0, 0, { graded })).isSettled)).toEqual([false, true]);
  });
});
