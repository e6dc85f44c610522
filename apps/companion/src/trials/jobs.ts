import { MetierError, type Runtime } from "@metier/sdk";
import type { Feed } from "../feed.ts";

/** What a page knows of any long work on a skill. */
export interface JobState {
  id: string;
  running: boolean;
}

interface Job<State> {
  state: State;
  stop: AbortController;
  ended: Promise<void>;
  /** The skill as it was when the work ended. */
  mark?: string;
}

/** Long work on skills, one job a skill. It goes on in the server, so that it outlasts the page that started it. */
export class Jobs<State extends JobState> {
  readonly #runtime: Runtime;
  readonly #feed: Feed;
  readonly #jobs = new Map<string, Job<State>>();

  constructor(runtime: Runtime, feed: Feed) {
    this.#runtime = runtime;
    this.#feed = feed;
  }

  get isBusy(): boolean {
    return [...this.#jobs.values()].some(({ state }) => state.running);
  }

  get(id: string): State | undefined {
    return this.#jobs.get(id)?.state;
  }

  /** Those that are running, and those that have ended on a skill that is still as it was then. */
  async list(): Promise<State[]> {
    const states: State[] = [];
    for (const { state, mark } of [...this.#jobs.values()])
      if (state.running || (mark !== undefined && mark === (await this.#markOf(state.id))))
        states.push(state);
    return states;
  }

  /** `work` does not throw. It resolves to what a person in another window is told, at `path`. */
  start(state: State, path: string, work: (signal: AbortSignal) => Promise<string>): void {
    const { id } = state;
    if (this.get(id)?.running) throw new MetierError("busy", `${id} is already being measured.`);
    const stop = new AbortController();
    const ended = work(stop.signal).then(async (text) => {
      await this.pin(id);
      state.running = false;
      this.#feed.changed("verifications", "history");
      if (!stop.signal.aborted) this.#feed.publish({ type: "attention", path, title: id, text });
    });
    this.#jobs.set(id, { state, stop, ended });
    this.#feed.changed("verifications");
  }

  /** Ties a job's outcome to the skill as it is now. */
  async pin(id: string): Promise<void> {
    const mark = await this.#markOf(id);
    const job = this.#jobs.get(id);
    if (job) job.mark = mark;
  }

  /** Drops a job that has ended, and has nothing left to tell. */
  forget(state: State): void {
    if (this.get(state.id) === state) this.#jobs.delete(state.id);
  }

  async stop(id: string): Promise<void> {
    this.#jobs.get(id)?.stop.abort();
    await this.#jobs.get(id)?.ended;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#jobs.keys()].map((id) => this.stop(id)));
  }

  /** A card's cases are not among its files, so they are counted too. */
  #markOf(id: string): Promise<string> {
    const { changes, verifier } = this.#runtime;
    return Promise.all([changes.files(id), verifier.cases(id)]).then(
      ([{ digest }, cases]) => JSON.stringify([digest, cases]),
      () => "missing",
    );
  }
}
