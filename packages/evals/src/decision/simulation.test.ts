import { describe, expect, it } from "vitest";
import { around, simulate, spread } from "./simulation.fixture.ts";

// TABLE=1 gives the manual's table: more skills, and each row with every run made too.
const skills = process.env.TABLE ? 5_000 : 1_000;

async function inRounds(row, annotate) {
  const rounds = simulate({ ...row, skills });
  if (process.env.TABLE)
    await annotate(JSON.stringify({ rounds, fixed: simulate({ ...row, skills, stopEarly: false }) }));
  return rounds;
}

describe("the rule, on simulated skills with cases of 6 criteria", () => {
  it.for([
    { before: 0.55, after: 0.55, cases: 6, atMost: { promote: 0.08, revert: 0.08 } },
    { before: 0.4, after: 0.7, cases: 6, atLeast: { promote: 0.85 } },
    { before: 0.7, after: 0.4, cases: 6, atLeast: { revert: 0.85 } },
    { before: 0.15, after: 0.85, cases: 6, atLeast: { promote: 0.99 }, atMost: { runs: 0.5 } },
    { before: 0.55, after: 0.55, cases: 2, atMost: { promote: 0, revert: 0.08 } },
    { before: 0.85, after: 0.15, cases: 2, atLeast: { revert: 0.95 } },
  ])(
    "from $before to $after, at $cases cases",
    async ({ before, after, cases, atLeast = {}, atMost = {} }, { annotate }) => {
      const rounds = await inRounds({ chances: around(before, after), cases, criteria: 6 }, annotate);
      for (const [name, share] of Object.entries(atLeast)) expect(rounds[name]).toBeGreaterThanOrEqual(share);
      for (const [name, share] of Object.entries(atMost)) expect(rounds[name]).toBeLessThanOrEqual(share);
    },
  );
});

describe("the rule, on simulated skills with cases of one criterion", () => {
  it.for([
    { effect: 0, cases: 10, atLeast: 0, atMost: 0.08 },
    { effect: 0, cases: 20, atLeast: 0, atMost: 0.08 },
    { effect: -0.15, cases: 10, atLeast: 0, atMost: 0.01 },
    { effect: -0.15, cases: 20, atLeast: 0, atMost: 0.01 },
    { effect: 0.3, cases: 10, atLeast: 0.65, atMost: 1 },
    { effect: 0.3, cases: 20, atLeast: 0.9, atMost: 1 },
  ])("promotes $atLeast to $atMost of those that add $effect, at $cases cases", async (row, { annotate }) => {
    const { promote } = await inRounds({ ...row, chances: spread(row.effect) }, annotate);
    expect(promote).toBeGreaterThanOrEqual(row.atLeast);
    expect(promote).toBeLessThanOrEqual(row.atMost);
  });

  it("beats promoting unless the mean drops, which lets most useless skills through", () => {
    expect(simulate({ chances: spread(0), cases: 10, skills, stopEarly: false }).meanHeld).toBeGreaterThan(
      0.5,
    );
  });
});
