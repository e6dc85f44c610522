import type { AgentChoice, RunResult, Runtime, Verdict, VerifyOptions, VerifyProgress } from "@metier/sdk";
import type { Feed } from "../feed.ts";
import { pageErrorOf } from "../page-error.ts";
import { inTheApp } from "../remedies.ts";
import { type JobState, Jobs } from "./jobs.ts";

/** Why there is no verdict, on one model or on any. */
interface Failure {
  model?: string;
  code: string;
  message: string;
  at: string;
}

/** A verification that is under way, or the last one of its skill that came to no stored verdict. */
export interface Verification extends JobState {
  /** Known once the runs begin. With several agents or models, it and `runs` are of the one whose turn it is. */
  setup?: Extract<VerifyProgress, { type: "start" }>;
  runs: Pick<RunResult, "caseId" | "arm" | "repeat" | "status" | "score">[];
  tokens: number;
  /** How many agents or models it takes in turn, and how many of them are done. */
  choices: { done: number; total: number };
  failures: Failure[];
  /** The failures, in one text. */
  problem?: string;
}

/** The verifications of one workspace. */
export class Verifications {
  readonly jobs: Jobs<Verification>;
  readonly #runtime: Runtime;
  readonly #feed: Feed;

  constructor(runtime: Runtime, feed: Feed) {
    this.jobs = new Jobs(runtime, feed);
    this.#runtime = runtime;
    this.#feed = feed;
  }

  /** A failure is left out once a verdict has followed it, whichever process made that. */
  async list(): Promise<Verification[]> {
    const listed: Verification[] = [];
    for (const state of await this.jobs.list()) {
      const marks = state.failures.length > 0 ? await this.#marksOf(state.id) : [];
      const failures = state.failures.filter(
        ({ model, at }) => !marks.some((mark) => mark.createdAt > at && (!model || mark.model === model)),
      );
      const problem = failures.map(({ message }) => message).join("\n") || undefined;
      if (state.running || problem) listed.push({ ...state, failures, problem });
      else if (state.failures.length === 0) this.jobs.forget(state);
    }
    return listed;
  }

  start(id: string, choices: AgentChoice[], options: VerifyOptions): void {
    const turns = { done: 0, total: choices.length };
    const state: Verification = { id, running: true, runs: [], tokens: 0, choices: turns, failures: [] };
    this.jobs.start(state, `/trials/${id}`, (signal) => this.#run(state, choices, { ...options, signal }));
  }

  async #run(state: Verification, choices: AgentChoice[], options: VerifyOptions): Promise<string> {
    const { id } = state;
    const verdicts: Verdict[] = [];
    const fail = ({ code, message }: { code: string; message: string }, model?: string | null): void => {
      const at = new Date().toISOString();
      state.failures.push({ model: model ?? undefined, code, message: inTheApp(message, code), at });
    };
    const onProgress = (event: VerifyProgress): void => {
      follow(state, event);
      this.#feed.changed("verifications");
    };
    try {
      const { results } = await this.#runtime.verifier.verifyAcross(choices, { ...options, id, onProgress });
      for (const result of results)
        if ("error" in result) fail(result.error, result.model);
        else if (result.outcome === "measured" || result.outcome === "blocked") verdicts.push(result);
        else fail({ code: result.outcome, message: result.reasons.join(" ") }, result.model);
    } catch (error) {
      fail(pageErrorOf(error));
    }
    const withdrawn = state.failures.find(({ code }) => code === "withdrawn");
    if (!withdrawn) return this.#summaryOf(id, verdicts);
    state.failures = [];
    return withdrawn.message;
  }

  async #summaryOf(id: string, verdicts: Verdict[]): Promise<string> {
    if (verdicts.length === 0) return "Verification came to no verdict.";
    const marks = await this.#marksOf(id);
    const advice = verdicts
      .filter(({ verdictId }) => marks.some((mark) => mark.verdictId === verdictId && !mark.stale))
      .map(({ recommendation, model }) =>
        verdicts.length > 1 ? `${recommendation} on ${model}` : recommendation,
      );
    return advice.length > 0
      ? `The verdict recommends: ${advice.join(", ")}.`
      : "The skill changed while it was verified, so the verdict is stale.";
  }

  #marksOf(id: string): ReturnType<Runtime["verifier"]["verdicts"]> {
    return this.#runtime.verifier.verdicts(id).catch(() => []);
  }
}

function follow(state: Verification, event: VerifyProgress): void {
  const add = ({ caseId, arm, repeat, status, score }: RunResult): void =>
    void state.runs.push({ caseId, arm, repeat, status, score });
  if (event.type === "end") state.choices.done++;
  else if (event.type === "start") {
    Object.assign(state, { setup: { ...event, resumed: [] }, runs: [], tokens: 0 });
    event.resumed.forEach(add);
  } else {
    state.tokens = event.tokens;
    add(event.run);
  }
}
