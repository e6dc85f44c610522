import { MetierError, type RunResult, type Runtime, type VerifyProgress } from "@metier/sdk";
import type { Feed } from "../feed.ts";
import { pageErrorOf } from "../page-error.ts";

/** A verification that is under way, or the last one of its skill that came to no stored verdict. */
export interface Verification {
  id: string;
  running: boolean;
  /** Known once the runs begin. */
  setup?: Extract<VerifyProgress, { type: "start" }>;
  runs: Pick<RunResult, "caseId" | "arm" | "repeat" | "status" | "score">[];
  tokens: number;
  problem?: string;
}

/** Verifications go on in the server, so that they outlast the page that started them. */
export class Verifications {
  readonly #runtime: Runtime;
  readonly #feed: Feed;
  readonly #jobs = new Map<string, { state: Verification; stop: AbortController; ended: Promise<void> }>();

  constructor(runtime: Runtime, feed: Feed) {
    this.#runtime = runtime;
    this.#feed = feed;
  }

  get isBusy(): boolean {
    return this.list().some(({ running }) => running);
  }

  list(): Verification[] {
    return [...this.#jobs.values()].map(({ state }) => state);
  }

  start(id: string, options: { force?: boolean }): void {
    if (this.#jobs.get(id)?.state.running) throw new MetierError("busy", `${id} is already being verified.`);
    const state: Verification = { id, running: true, runs: [], tokens: 0 };
    const stop = new AbortController();
    this.#jobs.set(id, { state, stop, ended: this.#run(state, { ...options, signal: stop.signal }) });
  }

  async stop(id: string): Promise<void> {
    this.#jobs.get(id)?.stop.abort();
    await this.#jobs.get(id)?.ended;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#jobs.keys()].map((id) => this.stop(id)));
  }

  async #run(state: Verification, options: { force?: boolean; signal: AbortSignal }): Promise<void> {
    const { id } = state;
    const onProgress = (event: VerifyProgress): void => {
      if (event.type === "end") return;
      if (event.type === "start") state.setup = { ...event, resumed: [] };
      else state.tokens = event.tokens;
      for (const { caseId, arm, repeat, status, score } of event.type === "start"
        ? event.resumed
        : [event.run])
        state.runs.push({ caseId, arm, repeat, status, score });
      this.#feed.changed("verifications");
    };
    let text: string;
    try {
      const { outcome, reasons, recommendation } = await this.#runtime.verifier.verify(id, {
        ...options,
        onProgress,
      });
      text = `The verdict recommends: ${recommendation}.`;
      if (outcome !== "measured") state.problem = reasons.join(" ");
    } catch (error) {
      text = "Verification came to no verdict.";
      state.problem = pageErrorOf(error).message;
    }
    state.running = false;
    if (!state.problem) this.#jobs.delete(id);
    this.#feed.changed("verifications", "history");
    if (!options.signal.aborted)
      this.#feed.publish({ type: "attention", path: `/trials/${id}`, title: id, text });
  }
}
