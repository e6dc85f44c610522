import type { Preview } from "@metier/core";
import type { CaseForm, EvalCase, Recommendation, Report, RunResult, TriggerReport } from "@metier/evals";
import type { ChangePlan } from "@metier/library";
import type { VerdictMark } from "@metier/skills";
import type { AgentChoice } from "./runner.ts";
import type { Shard } from "./shard.ts";

/** How to verify. The `verify` settings give the defaults. */
export interface VerifyOptions extends AgentChoice {
  /** Runs each case exactly so often in each arm. Without it, rounds go on until one settles the answer, up to the setting. */
  repeats?: number;
  concurrency?: number;
  /** The most that this call may spend, over all of its skills. */
  maxTokens?: number;
  graderModel?: string;
  /** A git ref, whose content is the baseline in place of history's. */
  base?: string;
  /** Runs both arms again though there is a verdict. The new one counts the attempts. */
  force?: boolean;
  /** Gives commands the network. */
  network?: boolean;
  /** Where there is no sandbox, runs commands all the same, with all of the user's rights. */
  unsandboxed?: boolean;
  /** Adds each measured verdict to its skill's file in `.metier/evidence`. */
  record?: boolean;
  /** Runs nothing, and takes each verdict from those files. A skill that has none there fails with `not-recorded`. */
  recorded?: boolean;
  /** Has `verifyAll` or `measure` take only this part of the skills. */
  shard?: Shard;
  onProgress?(event: VerifyProgress): void;
  /** Stops the work. Finished runs are kept, and the next call goes on from them. */
  signal?: AbortSignal;
}

/** What a candidate is compared with. Where a skill shadows another, the library without it has that one. */
export type Against =
  | { kind: "version"; version: number }
  | { kind: "ref"; ref: string }
  | { kind: "shadowed"; path: string }
  | { kind: "absence" };

/** What verifying one skill came to. Only a `measured` one has runs behind its figures. */
export interface Verdict extends Report {
  /** The skill's. */
  id: string;
  path: string;
  verdictId: string;
  /** `unchanged`: the skill is the same as at `base`. `removed`: it was there, and is gone. `recorded`: it has scores from an evidence file, and no cases. */
  outcome: "measured" | "blocked" | "no-cases" | "unchanged" | "removed" | "recorded";
  against: Against;
  /**
   * `family` is that of its members, and of the domain that it belongs to. Both arms have those. `files` is `skill`
   * with the executable bits; verdicts of version 0.1 lack it.
   */
  digests: { skill: string; baseline: string | null; family: string; suite: string; files?: string };
  /** The agent that it was measured on, and that agent's version. Absent where nothing ran. */
  agent?: string;
  agentVersion?: string;
  model: string | null;
  grader: string | null;
  /** The rounds that were run: each has a run of every case in each arm. */
  repeats: number;
  /** The most that could have been. */
  maxRepeats: number;
  /** `pass-rate`: it was made before runs had scores, so each run counts as 1 or 0. */
  rule: NonNullable<VerdictMark["rule"]>;
  /** The file of the cases that an audit had a model write, since the skill has none. */
  draftedIn?: string;
  /** Of a `recorded` one: how many cases of its own were graded in both arms, and how many of those a model wrote. */
  recordedCases?: { count: number; modelWritten: number };
  /** The evidence file that this call wrote it to, or found it in. */
  recordedIn?: string;
  /** It was measured on too few cases of its own for any gain to be significant. */
  tooFewCases?: true;
  /** The ids of those of its cases that `improve` chose its edits by. */
  tunedOn?: string[];
  createdAt: string;
  /** It was read from the store, and nothing ran. */
  stored: boolean;
  /** Counts from 1, for the same skill, baseline, suite and model. Retries inflate luck. */
  attempt: number;
  /** What the earlier attempts recommended, oldest first. */
  earlier: Recommendation[];
  /** Cases that could not run here, or whose every run in an arm erred. */
  skipped: { id: string; reason: string }[];
  warnings: string[];
}

/** A skill that got no verdict, among several. */
export interface VerifyFailure extends AgentChoice {
  id: string;
  path: string;
  error: { code: string; message: string };
}

/** `start` comes before a skill's first run, and `end` after every skill, whether or not anything ran. */
export type VerifyProgress =
  | {
      type: "start";
      id: string;
      /** Lets `transcripts` be read while the runs go on. */
      verdictId: string;
      against: Against;
      agent?: string;
      model: string;
      cases: Pick<EvalCase, "id" | "prompt" | "category">[];
      repeats: number;
      /** The most runs that it may take. */
      total: number;
      /** It ends after any round that settles the answer. */
      stopsEarly: boolean;
      /** Runs kept from a verification that was stopped, and `reused` ones of an unchanged baseline. */
      resumed: RunResult[];
      maxTokens: number;
    }
  | { type: "run"; id: string; run: RunResult; done: number; total: number; tokens: number }
  | { type: "end"; id: string; result: Verdict | VerifyFailure };

/** A verification that has runs and no verdict. It was stopped, or is going on elsewhere. */
export interface Unfinished
  extends Pick<
    Extract<VerifyProgress, { type: "start" }>,
    "verdictId" | "agent" | "model" | "cases" | "repeats" | "total"
  > {
  startedAt: string;
  runs: RunResult[];
  /** With these, `verify` goes on from its runs. */
  options: Pick<
    VerifyOptions,
    "agent" | "model" | "repeats" | "graderModel" | "base" | "force" | "network" | "unsandboxed"
  >;
}

/** How to measure skills against their absence. */
export interface MeasureOptions extends Omit<VerifyOptions, "base" | "recorded"> {
  /** Called before cases are drafted for a skill that has none. */
  onDraft?(id: string): void;
}

/** What measuring several skills against their absence came to. */
export interface Measurement {
  results: (Verdict | VerifyFailure)[];
  /** Spent by this call, on drafting and grading too. */
  tokens: number;
  /** The skill at which it stopped, and why. The same call goes on from there. */
  stopped?: { id: string; code: string; message: string };
}

/** `markdown` suits a pull request. `html` is one page, with the chart and the transcripts. */
export type ReportFormat = "markdown" | "html";

/** A trial that waits for a person's decision. */
export interface Trial {
  id: string;
  path: string;
  description: string;
  /** How many cases of its own it has. */
  cases: number;
  /** What is wrong with its eval file, if anything is. */
  problem?: string;
  verdict?: VerdictMark;
}

/** How to try a skill's trigger queries. */
export interface TriggersOptions
  extends Pick<
    VerifyOptions,
    "repeats" | "concurrency" | "maxTokens" | "signal" | "agent" | "model" | "unsandboxed"
  > {
  /** Called first with `done` at 0. */
  onProgress?(done: number, total: number): void;
}

/** How well one skill's description draws the right requests. */
export interface Triggers extends TriggerReport {
  id: string;
  path: string;
  agent?: string;
  agentVersion?: string;
  model: string;
}

/** How to have cases drafted. With `agent`, that agent drafts them, with no tools. */
export interface DraftOptions extends AgentChoice, Pick<VerifyOptions, "unsandboxed" | "signal"> {
  /** About 10 by default. */
  count?: number;
  /** An agent whose session logs hold real requests that loaded the skill. */
  from?: string;
  /** Called before the model is asked, which it is not where an audit's drafts are offered. */
  onDraft?(id: string): void;
}

/** A skill's own cases, as forms. */
export interface CaseFile {
  /** The eval file, which need not exist yet. */
  file: string;
  digest: string;
  cases: CaseForm[];
  /** Why they cannot be changed, if they cannot. */
  readOnly?: string;
}

/** All the cases that a skill is to have. One that is left out is removed. */
export interface CaseEdit {
  cases: readonly CaseForm[];
  /** The `digest` of the file that the forms were read from. */
  basedOn: string;
  /** The digests whose blocks a person accepts. */
  accept?: readonly string[];
}

/** A change to an eval file. A card's is outside the card, so the gate and history have no part in it. */
export interface CasesPlan extends Partial<Pick<ChangePlan, "skills" | "blocked" | "unchanged">> {
  preview: Preview;
  apply(): Promise<void>;
}

/** Cases that the model proposes. Everything but `apply` is plain JSON. */
export interface EvalDraft {
  id: string;
  /** The eval file. */
  file: string;
  cases: Pick<EvalCase, "id" | "prompt" | "assertions" | "checks">[];
  /** The same cases as new forms, for `planCases` once a person has edited them. */
  forms: CaseForm[];
  /** Proposals that were not usable. */
  dropped: number;
  /** The file in which an audit drafted these cases, if it did. `count` or `from` asks for new ones. */
  draftedIn?: string;
  preview: Preview;
  /** Adds the cases to the file, marked as model-written. */
  apply(): Promise<void>;
}
