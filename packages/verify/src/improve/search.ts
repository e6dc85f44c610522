import { MetierError } from "@metier/core";
import { type EvalCase, type Report, type RunRecord, reportOf } from "@metier/evals";
import type { Attempt, ImproveRound, Proposal, SearchEnd } from "../improvement.ts";
import { copiedPhrase } from "./copies.ts";
import { applyEdits, type Draft, textOf } from "./edits.ts";
import { percent } from "./judge.ts";

/** So many rounds in a row that keep nothing end a search. */
const PATIENCE = 3;

/** What a search works with. It is given no held-out case, so it can show none. */
export interface Search {
  start: Draft;
  working: readonly EvalCase[];
  maxRounds: number;
  maxLoss: number;
  /** Runs the working cases with a draft, unless they have been. */
  measure(draft: Draft, round: number): Promise<RunRecord[]>;
  propose(best: Measured, rounds: readonly ImproveRound[]): Promise<Proposal>;
  /** Why the gate blocks a draft, if it does. */
  gate(draft: Draft): Promise<string | undefined>;
  /** Whether the tokens that are left pay for another round, and for the held-out comparison after it. */
  canAfford(best: Measured): boolean;
  /** Called whenever the attempt has changed, with the round that has just ended if one has. */
  save(ended?: ImproveRound): void;
}

/** A draft, and how it did on the working cases. */
export interface Measured {
  draft: Draft;
  runs: RunRecord[];
  score: number;
}

/** Asks for edits round by round, and keeps those that the working cases favour. It goes on from `attempt`, and adds to it. */
export async function searchEdits(search: Search, attempt: Attempt): Promise<void> {
  if (attempt.end) return;
  const measure = async (draft: Draft, round: number): Promise<Measured> => {
    const runs = await search.measure(draft, round);
    return { draft, runs, score: reportAgainst(search.working, runs, runs).candidate.score };
  };
  const start = await measure(search.start, 0);
  attempt.startScore = start.score;
  const kept = attempt.rounds.findLast(({ outcome }) => outcome === "kept");
  let best = kept ? await measure(bestDraft(search.start, attempt.rounds), kept.round) : start;

  for (attempt.end = endOf(search, attempt, best); !attempt.end; attempt.end = endOf(search, attempt, best)) {
    attempt.pending ??= await search.propose(best, attempt.rounds);
    search.save();
    const proposed = { round: attempt.rounds.length + 1, ...attempt.pending };
    const edited = await screen(search, best.draft, proposed);
    let ended: ImproveRound;
    if (typeof edited === "string") ended = { ...proposed, outcome: "refused", reason: edited };
    else {
      const candidate = await measure(edited, proposed.round);
      const reason = shortfall(search, { start, best, candidate });
      ended = { ...proposed, outcome: reason ? "no-gain" : "kept", reason, score: candidate.score };
      if (!reason) best = candidate;
    }
    attempt.rounds.push(ended);
    attempt.pending = undefined;
    search.save(ended);
  }
  search.save();
}

/** The starting draft with every edit that was kept. */
export function bestDraft(start: Draft, rounds: readonly ImproveRound[]): Draft {
  return rounds.reduce((draft, { outcome, edits }) => {
    const edited = outcome === "kept" ? applyEdits(draft, edits) : draft;
    if (typeof edited !== "string") return edited;
    throw new MetierError(
      "stale-attempt",
      `An edit that was kept no longer applies. ${edited} Start over with --force.`,
    );
  }, start);
}

function endOf(search: Search, { rounds }: Attempt, best: Measured): SearchEnd | undefined {
  const { aim } = search.start;
  const lastKept = rounds.findLastIndex(({ outcome }) => outcome === "kept");
  if (aim !== "triggers" && reportAgainst(search.working, best.runs, best.runs).coverageWarning)
    return "not-loaded";
  if (aim !== "shorter" && best.score === 1) return "all-pass";
  if (rounds.length >= search.maxRounds) return "rounds";
  if (rounds.length - lastKept > PATIENCE) return "stalled";
  // With nothing kept there is nothing to compare, and so nothing to save tokens for.
  return lastKept >= 0 && !search.canAfford(best) ? "tokens" : undefined;
}

/** The edited draft, or why it is not worth running. */
async function screen({ working, gate }: Search, draft: Draft, { edits }: Proposal): Promise<Draft | string> {
  if (edits.length === 0)
    return 'The reply had no edit of the form {"edits": [{"path", "old", "new"}], "why"}.';
  const edited = applyEdits(draft, edits);
  if (typeof edited === "string") return edited;
  const copied = copiedPhrase(working, textOf(draft), textOf(edited));
  if (copied)
    return `It copies "${copied.phrase}" from the prompt or answer of case ${copied.caseId}. State a general rule.`;
  return (await gate(edited)) ?? edited;
}

/** Why a candidate is not kept. A cut is held against the start, so that small losses cannot add up. */
function shortfall(
  { working, maxLoss }: Search,
  { start, best, candidate }: Record<"start" | "best" | "candidate", Measured>,
): string | undefined {
  const isCut = start.draft.aim === "shorter";
  const report = reportAgainst(working, (isCut ? start : best).runs, candidate.runs);
  if (isCut ? report.gain.mean >= -maxLoss / 2 : report.gain.mean > 0) return undefined;
  const [before, after] = [report.baseline.score, report.candidate.score].map(percent);
  return `The working cases scored ${after} with it, and ${before} ${isCut ? "at the start" : "without it"}.`;
}

function reportAgainst(cases: readonly EvalCase[], baseline: RunRecord[], candidate: RunRecord[]): Report {
  return reportOf(cases, [...baseline.map((run) => ({ ...run, arm: "baseline" as const })), ...candidate]);
}
