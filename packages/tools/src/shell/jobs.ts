import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { MetierError, messageOf } from "@metier/core";
import type { CommandResult, JobReport, JobSummary } from "../shell-types.ts";
import { HeadAndTail } from "./head-and-tail.ts";

const MAX_RUNNING = 8;
const MAX_WAIT_MS = 3_000;
const QUIET_MS = 250;

/** Runs a job's command. The result's `output` is what is left to say once it has ended. */
type Launch = (signal: AbortSignal, onOutput: (text: string) => void) => Promise<CommandResult>;

/** The commands that one shell keeps running. */
export class Jobs {
  readonly #jobs: Job[] = [];

  list(): JobSummary[] {
    return this.#jobs.map(({ id, command, state }) => ({ id, command, running: state === "running" }));
  }

  start(command: string, launch: Launch): Job {
    if (this.list().filter(({ running }) => running).length === MAX_RUNNING)
      throw new MetierError("too-many-jobs", `${MAX_RUNNING} jobs are running. Stop one with bash_job.`);
    const job = new Job(this.#jobs.length + 1, command, launch);
    this.#jobs.push(job);
    return job;
  }

  get(id: number): Job {
    const job = this.#jobs[id - 1];
    if (job) return job;
    const known = this.#jobs.map((other) => other.id).join(", ") || "none";
    throw new MetierError(
      "unknown-job",
      `There is no job ${id}. Jobs end with Metier; this run has: ${known}.`,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#jobs.map((job) => job.stop()));
  }
}

class Job {
  readonly id: number;
  readonly command: string;
  state: JobReport["state"] = "running";
  readonly #stopping = new AbortController();
  readonly #ended: Promise<void>;
  #unread = new HeadAndTail();

  constructor(id: number, command: string, launch: Launch) {
    this.id = id;
    this.command = command;
    const end = (state: JobReport["state"], note: string): void => {
      if (note) this.#unread.add(`\n${note}`);
      this.state = state;
    };
    this.#ended = launch(this.#stopping.signal, (text) => this.#unread.add(text)).then(
      ({ exitCode, output }) => end({ exitCode }, output),
      (error) =>
        this.#stopping.signal.aborted ? end("stopped", "") : end({ exitCode: 1 }, messageOf(error)),
    );
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#ended;
  }

  /** The output since the last read. Waits a moment for some to come and pause, so that a server can say it is up. */
  async read(signal: AbortSignal): Promise<JobReport> {
    for (let waited = 0; this.state === "running" && waited < MAX_WAIT_MS; waited += QUIET_MS) {
      const seen = this.#unread.length;
      await sleep(QUIET_MS, undefined, { signal });
      if (seen > 0 && this.#unread.length === seen) break;
    }
    const output = stripVTControlCharacters(this.#unread.text());
    this.#unread = new HeadAndTail();
    return { id: this.id, output, state: this.state };
  }
}
