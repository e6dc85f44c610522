import { MetierError, type Model } from "@metier/core";
import { removeAbandonedFolders, type Suite } from "@metier/evals";
import type { LibraryView } from "@metier/library";
import { type BaseRef, openBaseRef } from "../baseline/base-ref.ts";
import type { VerifyContext } from "../context.ts";
import type { AgentRunner, RunPermissions } from "../runner.ts";
import type { Unfinished, VerifyOptions } from "../types.ts";

const MOST = { repeats: 50, concurrency: 64, maxTokens: Number.MAX_SAFE_INTEGER };
const DEFAULTS = { repeats: 3, concurrency: 4, maxTokens: 5_000_000 };

type Limits = Record<keyof typeof MOST, number>;

/** One call of the verifier, over one skill or many, with the settings applied. */
export interface Job
  extends Limits,
    Pick<VerifyOptions, "force" | "record" | "recorded" | "shard" | "graderModel" | "onProgress"> {
  /** `repeats` was not asked for, and is only the most. */
  stopEarly: boolean;
  /** The options that another call needs to go on from its runs. */
  asked: Unfinished["options"];
  view: LibraryView;
  /** The agent that the call chose. */
  runner: AgentRunner;
  permissions: RunPermissions;
  base?: BaseRef;
  /** `view` is not the library in use, where the skill's id may name another. */
  isElsewhere?: boolean;
  /** Compares with the library without the skill, whatever its history, and on `drafted` cases if it has none. */
  audit?: { drafted?: Suite & { path: string } };
  signal: AbortSignal;
  /** Tokens so far, which count against `maxTokens`. */
  spent: number;
}

/** Checks a call's options, and reads the library once for all of it. */
export async function startJob(
  { library, env, ...context }: VerifyContext,
  options: VerifyOptions,
): Promise<Job> {
  await removeAbandonedFolders();
  const view = await library.read();
  const settings = context.settings();
  const { base, agent, model, unsandboxed, signal = new AbortController().signal } = options;
  const { repeats, graderModel, force, network } = options;
  const runner = (agent ?? model) ? await context.runnerFor({ agent, model, unsandboxed }) : context.runner;
  const limit = (name: keyof Limits): number => {
    const value = options[name] ?? settings[name] ?? DEFAULTS[name];
    if (Number.isInteger(value) && value >= 1 && value <= MOST[name]) return value;
    throw new MetierError("bad-option", `${name} must be a whole number from 1 to ${MOST[name]}.`);
  };
  return {
    repeats: limit("repeats"),
    stopEarly: options.repeats === undefined,
    concurrency: limit("concurrency"),
    maxTokens: limit("maxTokens"),
    force,
    record: options.record,
    recorded: options.recorded,
    shard: options.shard,
    graderModel: graderModel ?? settings.graderModel,
    onProgress: options.onProgress,
    asked: { agent, model, repeats, graderModel, base, force, network, unsandboxed },
    view,
    runner,
    // A record is of runs that were made elsewhere, whatever this machine could run.
    permissions: options.recorded
      ? { shell: "sandboxed", network: false }
      : await runner.permissions(options),
    base:
      base === undefined
        ? undefined
        : await openBaseRef({ cwd: library.folders.projectRoot, env }, view, base),
    signal,
    spent: 0,
  };
}

/** The model that grades a job's assertions. */
export function graderOf({ runner, graderModel }: Job): Model {
  return graderModel ? runner.model(graderModel) : (runner.grader?.() ?? runner.model());
}

/** A `metier skill` command to suggest, which stays on the job's agent. */
export function nextCommand({ runner }: Job, ...words: string[]): string {
  const agent = runner.agent?.name ?? "metier";
  return ["metier", "skill", ...words, ...(agent === "metier" ? [] : ["--agent", agent])].join(" ");
}
