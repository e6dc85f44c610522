import {
  type Improvement,
  type ImproveOptions,
  type ImproveProgress,
  type ImproveRound,
  MetierError,
  type Preview,
  type Runtime,
} from "@metier/sdk";
import type { Feed } from "../feed.ts";
import { pageErrorOf } from "../page-error.ts";
import type { Plan } from "../plans.ts";
import { withAppRemedies } from "./evidence.ts";
import { type JobState, Jobs } from "./jobs.ts";

type Event<Type> = Extract<ImproveProgress, { type: Type }>;

/** An attempt to improve a skill: how far it is, or what it came to. */
export interface Improving extends JobState {
  /** What it was started with. The same again goes on from it. */
  options: Omit<ImproveOptions, "onProgress" | "signal">;
  setup?: Event<"start">;
  step?: Event<"run" | "editing">;
  /** The working cases' score before any edit. */
  startScore?: number;
  rounds: ImproveRound[];
  tokens: number;
  result?: Omit<Improvement, "plan">;
  /** The edits that are offered. */
  preview?: Preview;
  landed?: true;
  problem?: { code: string; message: string };
}

/** The attempts to improve a workspace's skills. */
export class Improvements {
  readonly jobs: Jobs<Improving>;
  readonly #runtime: Runtime;
  readonly #feed: Feed;

  constructor(runtime: Runtime, feed: Feed) {
    this.jobs = new Jobs(runtime, feed);
    this.#runtime = runtime;
    this.#feed = feed;
  }

  start(id: string, { force, ...options }: Improving["options"]): void {
    const state: Improving = { id, running: true, options, rounds: [], tokens: 0 };
    const onProgress = (event: ImproveProgress): void => {
      follow(state, event);
      this.#feed.changed("verifications");
    };
    this.jobs.start(state, `/trials/${id}?tab=improve`, async (signal) => {
      try {
        const { plan, ...result } = await this.#runtime.verifier.improve(id, {
          ...options,
          force,
          signal,
          onProgress,
        });
        state.result = withAppRemedies(result);
        state.preview = plan?.preview;
        return plan ? "Its edits held up on the held-out cases." : "No edit held up, so nothing is offered.";
      } catch (error) {
        state.problem = pageErrorOf(error);
        return state.problem.message;
      }
    });
  }

  /** The plan that lands the edits on offer. It runs nothing: a skill that would need new runs has changed since. */
  async planLanding(id: string, accept?: string[]): Promise<Plan> {
    const state = this.jobs.get(id);
    const stale = new MetierError(
      "stale-plan",
      `These edits were not made for ${id} as it is now. Improve it again.`,
    );
    if (!state?.preview || state.landed) throw stale;
    const onProgress = (): never => {
      throw stale;
    };
    const { plan } = await this.#runtime.verifier.improve(id, { ...state.options, accept, onProgress });
    if (!plan) throw stale;
    const apply = async (): Promise<void> => {
      await plan.apply();
      state.landed = true;
      await this.jobs.pin(id);
      this.#feed.changed("verifications");
    };
    return { ...plan, apply };
  }
}

function follow(state: Improving, event: ImproveProgress): void {
  if (event.type === "start") {
    state.setup = event;
    state.rounds = [...event.resumed];
    return;
  }
  state.tokens = event.tokens;
  if (event.type === "round") state.rounds.push(event.result);
  else state.step = event;
  const isUnedited = !state.rounds.some(({ outcome }) => outcome === "kept");
  if (event.type === "editing" && isUnedited) state.startScore = event.score;
}
