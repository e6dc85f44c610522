import type { Report } from "@metier/evals";
import type { ChangePlan } from "@metier/library";
import type { VerifyOptions } from "./types.ts";

/** What to improve: the score on a skill's cases, when it is loaded, or its length. */
export type ImproveAim = "score" | "triggers" | "shorter";

/** How to improve a skill. What it shares with a verification has the same defaults. */
export interface ImproveOptions extends Omit<VerifyOptions, "base" | "force" | "onProgress"> {
  /** `score` by default. */
  aim?: ImproveAim;
  /** Proposes the edits; the model in use by default. */
  editorModel?: string;
  /** The most proposals to ask for; 6 by default. */
  rounds?: number;
  /** For `shorter`: the loss of score, from 0 to 1, that the held-out cases must rule out; 0.05 by default. */
  maxLoss?: number;
  /** Starts over, though there is an attempt to go on from or a gain to offer again. */
  force?: boolean;
  /** The digests whose blocks a person accepts. */
  accept?: readonly string[];
  onProgress?(event: ImproveProgress): void;
}

/** One replacement in one of a skill's files. An empty `old` adds to its end. */
export interface TextEdit {
  path: string;
  old: string;
  new: string;
}

/** The edits that the editor proposes together, and its reason. */
export interface Proposal {
  edits: TextEdit[];
  why: string;
}

/** One proposal, and what came of it. A `refused` one was never run. */
export interface ImproveRound extends Proposal {
  round: number;
  outcome: "kept" | "no-gain" | "refused";
  /** Why it was not kept, in the words that the editor is told. */
  reason?: string;
  /** On the working cases. */
  score?: number;
}

/** Why no further edit was asked for. */
export type SearchEnd = "rounds" | "stalled" | "tokens" | "all-pass" | "not-loaded";

/** One try at improving a skill, as it is stored after every step. Cases are named by `caseKey`. */
export interface Attempt {
  id: string;
  /** A hash of all that it depends on. Only the same question goes on from it. */
  question: string;
  working: string[];
  heldOut: string[];
  startScore?: number;
  /** The model of the latest proposal. */
  editor?: string;
  rounds: ImproveRound[];
  /** Proposed, and not yet judged. */
  pending?: Proposal;
  end?: SearchEnd;
  /** Set before the first held-out run, so that stopping does not take a use back. */
  usedHeldOut?: true;
  /** The comparison on the held-out cases. */
  report?: Report;
  /** The content digest of the result, if it was offered. */
  offered?: string;
  finished?: true;
  tokens: number;
  editorTokens: number;
}

/** How well a description sorts queries. A rate is null when there is nothing to divide by. */
export interface TriggerRates {
  precision: number | null;
  recall: number | null;
}

/** What trying to improve a skill came to. Scores run from 0 to 1, and all but `plan` is plain JSON. */
export interface Improvement {
  id: string;
  path: string;
  aim: ImproveAim;
  /** `improved`: the edits held up on the held-out cases, and `plan` lands them as a trial. */
  outcome: "improved" | "unchanged";
  reasons: string[];
  /** The scores are null if no edit got as far. `uses` counts the comparisons on these cases: retries inflate luck. */
  heldOut: { cases: number; ids: string[]; before: number | null; after: number | null; uses: number };
  /** These scores flatter, since the edits were chosen by them. */
  working: { cases: number; ids: string[]; before: number | null; after: number | null };
  rounds: ImproveRound[];
  /** The comparison on the held-out cases and the regression suites. */
  report?: Report;
  /** For `triggers`, on the held-out queries. */
  triggers?: { before: TriggerRates; after: TriggerRates };
  /** Characters of text that could be edited, at the start and with the edits that were kept. */
  size: { before: number; after: number };
  /** How many of its cases a model wrote. */
  modelWritten: number;
  model: string;
  editor: string;
  /** Over every call that went into it, and the editor's part of that. */
  tokens: number;
  editorTokens: number;
  /** It was found by an earlier call, and nothing ran. */
  stored: boolean;
  /** The token ceiling cut it short. The same call goes on. */
  unfinished: boolean;
  warnings: string[];
  plan?: ChangePlan;
}

/** The steps of an improvement. Round 0 measures the starting content, and `tokens` are those so far. */
export type ImproveProgress =
  | {
      type: "start";
      id: string;
      aim: ImproveAim;
      working: number;
      heldOut: number;
      /** How often the held-out cases were used before. */
      uses: number;
      maxRounds: number;
      maxTokens: number;
      /** The rounds of an attempt that was stopped. */
      resumed: ImproveRound[];
    }
  | { type: "run"; round: number | "held-out"; done: number; total: number; tokens: number }
  | { type: "editing"; round: number; score: number; tokens: number }
  | { type: "round"; result: ImproveRound; tokens: number };
