import type { WatchTopic } from "@metier/sdk";
import type { ChatChange } from "./chat-view.ts";

/** A page this far behind is dropped. It connects again and reads afresh, which bounds the server's memory. */
const MOST_UNREAD_BYTES = 8 * 1024 * 1024;
const RETRY_MS = 500;

export type Topic = WatchTopic | "verifications";

/** What the server tells every open page. */
export type FeedEvent =
  | { type: "changed"; topics: Topic[] }
  | { type: "chat"; id: string; revision: number; change: ChatChange }
  | { type: "attention"; path: string; title: string; text: string };

type Send = (event: FeedEvent) => void;

/** One stream of server-sent events a page, however many chats it shows. */
export class Feed {
  readonly #readers = new Map<Send, AbortController>();

  publish(event: FeedEvent): void {
    for (const send of this.#readers.keys()) send(event);
  }

  changed(...topics: Topic[]): void {
    this.publish({ type: "changed", topics });
  }

  /** A new reader's stream. `alongside` adds events for this reader alone, until its signal aborts. */
  open(alongside: (send: Send, signal: AbortSignal) => Promise<void>): ReadableStream<Uint8Array> {
    const leaving = new AbortController();
    let cancelled = false;
    const start = (stream: ReadableStreamDefaultController<Uint8Array>): void => {
      const send: Send = (event) => {
        if (leaving.signal.aborted) return;
        if ((stream.desiredSize ?? 0) < 0) leaving.abort();
        else stream.enqueue(Buffer.from(`data: ${JSON.stringify(event)}\n\n`));
      };
      leaving.signal.addEventListener("abort", () => {
        this.#readers.delete(send);
        if (!cancelled) stream.close();
      });
      this.#readers.set(send, leaving);
      stream.enqueue(Buffer.from(`retry: ${RETRY_MS}\n\n`));
      alongside(send, leaving.signal).catch(() => leaving.abort());
    };
    const cancel = (): void => {
      cancelled = true;
      leaving.abort();
    };
    return new ReadableStream(
      { start, cancel },
      { highWaterMark: MOST_UNREAD_BYTES, size: (chunk) => chunk?.byteLength ?? 0 },
    );
  }

  close(): void {
    for (const leaving of this.#readers.values()) leaving.abort();
  }
}
