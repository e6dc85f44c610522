import type { Memory } from "@metier/sdk";
import type { Feed } from "./feed.ts";
import { inTheApp } from "./remedies.ts";

/** What came of reading a workspace's chats. `unread` counts those that failed, and those not tried after that. */
export interface Learning {
  read: number;
  unread: number;
  failures: string[];
}

/** Reads a workspace's chats for facts. It goes on in the server, so that it outlasts the page that started it. */
export class Learner {
  readonly #memory: Memory;
  readonly #feed: Feed;
  readonly #stop = new AbortController();
  #running: Promise<Learning> | undefined;
  #last: Learning | undefined;

  constructor(memory: Memory, feed: Feed) {
    this.#memory = memory;
    this.#feed = feed;
  }

  get state(): Learning | "running" | undefined {
    return this.#running ? "running" : this.#last;
  }

  /** Joins the reading that is under way, if there is one. */
  learn(): Promise<Learning> {
    this.#running ??= this.#read().finally(() => {
      this.#running = undefined;
      this.#feed.changed("memory");
    });
    this.#feed.changed("memory");
    return this.#running;
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.allSettled([this.#running]);
  }

  async #read(): Promise<Learning> {
    this.#last = undefined;
    const { sessions, notTried } = await this.#memory.learn({ signal: this.#stop.signal });
    const failures = sessions.flatMap(({ error }) => (error ? inTheApp(error.message, error.code) : []));
    this.#last = { read: sessions.length - failures.length, unread: failures.length + notTried, failures };
    return this.#last;
  }
}
