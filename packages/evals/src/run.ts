import type { AgentEvent, Message, Model } from "@metier/core";
import type { EvalCase } from "./cases/case.ts";
import type { Grade, RunCommand } from "./grading/grade.ts";
import type { Output } from "./grading/outputs.ts";

/** The side of a comparison: without the change, or with it. */
export type Arm = "baseline" | "candidate";

/** Names one run of an experiment. `repeat` counts from 1. */
export interface RunId {
  caseId: string;
  arm: Arm;
  repeat: number;
}

/** The key of a run among its experiment's. */
export function runKey({ caseId, arm, repeat }: RunId): string {
  return `${arm}:${repeat}:${caseId}`;
}

/** What a run came to. An `error` is the endpoint's or grader's, and counts neither for nor against its arm. */
export interface RunResult extends RunId {
  status: "passed" | "failed" | "error";
  /** The share of its criteria that hold. Without it, a run that passed counts as 1 and any other as 0. */
  score?: number;
  /** It was made for an earlier experiment with the same baseline. */
  reused?: boolean;
  /** Why it erred, or failed without being graded. */
  problem?: string;
  /** Whether the agent took up what is being tested. */
  loaded: boolean;
  grades: Grade[];
  /** The agent's alone, as the time is. */
  tokens: number;
  graderTokens: number;
  /** At list price, where the agent reports it. */
  costUsd?: number;
  durationMs: number;
}

/** A run with all that there is to look into. */
export interface RunRecord extends RunResult {
  answer: string;
  files: (Output & { path: string })[];
  transcript: Message[];
  /** What the grader was told to expect, beyond the assertions. */
  expected?: string;
}

/** The agent of one run, as its host made it. */
export interface Agent {
  send(prompt: string, signal: AbortSignal): AsyncIterable<AgentEvent>;
  transcript(): readonly Message[];
  loaded(): boolean;
  /** Folders that hold skills, beyond the usual `.claude/skills` and its like. The grader is shown no reading of them. */
  skillFolders?: readonly string[];
  runCommand?: RunCommand;
  close?(): Promise<void>;
}

/** What a host gets to make one run's agent. */
export interface RunSetup {
  arm: Arm;
  evalCase: EvalCase;
  /** An empty folder to work in. The case's inputs are added after the host has filled it. */
  workspace: string;
  /** Use this one: it counts tokens. */
  model: Model;
  /** Counts what an agent spent that reaches its model by itself. */
  spend(tokens: number, costUsd?: number): void;
  signal: AbortSignal;
}

/** The models of an experiment, and how to make an agent. */
export interface Harness {
  model: Model;
  /** `model` by default. */
  grader?: Model;
  start(setup: RunSetup): Agent | Promise<Agent>;
  /** The baseline is another version of the skill. If not, no case can ask it to load the skill or run its script. */
  baselineHasSkill?: boolean;
  /** Where runs get their folders; the system's temporary folder by default. */
  folder?: string;
}

/** A run without what there is to look into. */
export function withoutEvidence(record: RunRecord): RunResult {
  const { answer: _answer, files: _files, transcript: _transcript, expected: _expected, ...result } = record;
  return result;
}
