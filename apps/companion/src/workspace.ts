import { createRuntime, type Runtime } from "@metier/sdk";
import { Chats } from "./chat/chats.ts";
import { Feed } from "./feed.ts";
import { Learner } from "./learner.ts";
import { Plans } from "./plans.ts";
import { Improvements } from "./trials/improvements.ts";
import { Verifications } from "./trials/verifications.ts";

export type Environment = Record<string, string | undefined>;

const MOST_WARNINGS = 20;
const MOST_IN_VIEW = 10;

type Warning = { message: string; code: string };

/** One folder's runtime, and the work that goes on in it whether or not a page is open. */
export class Workspace {
  readonly runtime: Runtime;
  readonly feed: Feed;
  readonly warnings: readonly Warning[];
  readonly chats: Chats;
  readonly verifications: Verifications;
  readonly improvements: Improvements;
  readonly learner: Learner;
  readonly plans = new Plans();
  #inView: string[] = [];

  private constructor(runtime: Runtime, feed: Feed, warnings: Warning[]) {
    this.runtime = runtime;
    this.feed = feed;
    this.warnings = warnings;
    this.chats = new Chats(runtime, feed);
    this.verifications = new Verifications(runtime, feed);
    this.improvements = new Improvements(runtime, feed);
    this.learner = new Learner(runtime.memory, feed);
  }

  static async open(cwd: string, env: Environment): Promise<Workspace> {
    const feed = new Feed();
    const warnings: Warning[] = [];
    let workspace: Workspace | undefined;
    const onWarning = (message: string, code: string): void => {
      if (warnings.push({ message, code }) > MOST_WARNINGS) warnings.shift();
      feed.changed("settings");
      workspace?.chats.warn(message);
    };
    workspace = new Workspace(await createRuntime({ cwd, env, onWarning, watch: true }), feed, warnings);
    return workspace;
  }

  get isBusy(): boolean {
    return this.chats.isBusy || this.verifications.jobs.isBusy || this.improvements.jobs.isBusy;
  }

  /** A page's stream of events. It begins with every topic, so a page that was away misses nothing. */
  events(): ReadableStream<Uint8Array> {
    return this.feed.open((send, signal) =>
      this.runtime.watcher.watch((topics) => send({ type: "changed", topics }), {
        signal,
        inView: () => this.#inView,
      }),
    );
  }

  /** Marks a skill as recently viewed. All files of the last few such skills are watched for changes. */
  noteViewed(id: string): void {
    this.#inView = [...new Set([id, ...this.#inView])].slice(0, MOST_IN_VIEW);
  }

  async close(): Promise<void> {
    this.feed.close();
    await Promise.all([
      this.chats.close(),
      this.verifications.jobs.close(),
      this.improvements.jobs.close(),
      this.learner.close(),
    ]);
    await this.runtime.close();
  }
}
