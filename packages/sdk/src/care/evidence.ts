import { MIN_CASES } from "@metier/evals";
import type { Verdict } from "@metier/verify";

/** A verification does not promote for less. */
const SMALLEST_GAIN = 0.1;

/** What measuring a skill's present text has shown. */
export interface Evidence {
  /** `no-gain`: a gain of 10 points is ruled out. `all-fail`: both arms score 0. `too-little`: neither a gain nor its lack is shown. */
  finding: "gain" | "harm" | "no-gain" | "all-fail" | "too-little" | "not-loaded";
  verdictId: string;
  /** Whether it was compared with the library without it, and not with another text. */
  againstAbsence: boolean;
  agent: string;
  model: string | null;
  /** In score, from -1 to 1, with its 80% interval. */
  gain: { mean: number; low: number; high: number };
  cases: number;
  /** How many of those a model wrote. */
  modelWritten: number;
  /** All of that in a sentence. */
  summary: string;
}

/** What a measured verdict says about keeping its skill. */
export function evidenceOf(verdict: Verdict): Evidence {
  const { verdictId, against, agent = "metier", model, gain } = verdict;
  const own = verdict.cases.filter(
    ({ category, baseline, candidate }) =>
      category === undefined && baseline.graded > 0 && candidate.graded > 0,
  );
  const { count, modelWritten } = verdict.recordedCases ?? {
    count: own.length,
    modelWritten: own.filter((each) => each.modelWritten).length,
  };
  const evidence = {
    finding: findingOf(verdict, count),
    verdictId,
    againstAbsence: against.kind === "absence",
    agent,
    model,
    gain: { mean: gain.mean, low: gain.low, high: gain.high },
    cases: count,
    modelWritten,
  };
  const origin = verdict.outcome === "recorded" ? " That is from the project's record." : "";
  return { ...evidence, summary: summaryOf(evidence) + origin };
}

function findingOf(
  { recommendation, coverageWarning, gain, baseline, candidate }: Verdict,
  cases: number,
): Evidence["finding"] {
  if (recommendation !== "review") return recommendation === "promote" ? "gain" : "harm";
  if (coverageWarning) return "not-loaded";
  if (cases < MIN_CASES) return "too-little";
  // Cases that no run can pass would hide any gain.
  if (baseline.score === 0 && candidate.score === 0) return "all-fail";
  return gain.high < SMALLEST_GAIN ? "no-gain" : "too-little";
}

function summaryOf({
  finding,
  agent,
  gain,
  cases,
  modelWritten,
  againstAbsence,
}: Omit<Evidence, "summary">): string {
  const points = (value: number): string => `${value > 0 ? "+" : ""}${Math.round(value * 100)}`;
  const written =
    modelWritten === 0 ? "" : `, ${modelWritten === cases ? "all" : modelWritten} written by a model`;
  const basis = `on ${agent}, over ${cases} case${cases === 1 ? "" : "s"}${written}`;
  const figures = `${points(gain.mean)} points (${points(gain.low)} to ${points(gain.high)})${againstAbsence ? "" : " against its other text"} ${basis}.`;
  return {
    gain: `It helps: ${figures}`,
    harm: `It does harm: ${figures}`,
    "no-gain": `No gain was found: ${figures}`,
    "all-fail": `Every run of both arms failed ${basis}.`,
    "too-little": `There is too little evidence: ${figures}`,
    "not-loaded": `It was never loaded ${basis}, so its body was not tested.`,
  }[finding];
}
