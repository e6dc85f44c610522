import { setTimeout as sleep } from "node:timers/promises";
import type { ModelEvent, ModelReply, ModelRequest } from "@metier/core";
import type { ModelOptions } from "../options.ts";
import type { Adapter } from "./adapter.ts";
import { describeFailure, explain } from "./explain.ts";
import { type Failure, failureOf } from "./failure.ts";

const FIRST_DELAY_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const MAX_ADAPTATIONS = 10;
/** The failures that another wording may mend. llama.cpp reports a chat template's objection as a 500. */
const OBJECTIONS: Failure["kind"][] = ["rejected", "server-error", "not-an-api"];
const RETRIES: Partial<Record<Failure["kind"], number>> = {
  "rate-limited": 5,
  "server-error": 4,
  "broken-stream": 3,
  stalled: 1,
};

/** Streams one reply: rewords a request that the server rejects, and waits out failures that pass. */
export async function* streamWithRetries(
  adapter: Adapter,
  options: ModelOptions,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent, void> {
  let retries = 0;
  // A server names one bad tool at a time, and each may be simplified and then dropped.
  let adaptationsLeft = MAX_ADAPTATIONS + 2 * request.tools.length;
  while (true) {
    signal.throwIfAborted();
    // A signal of its own: the SDKs leave a listener behind on each request, and a reader may walk away.
    const connection = new AbortController();
    const disconnect = (): void => connection.abort();
    const attempt = adapter(request, connection.signal);
    let outcome: Failure | ModelReply | undefined;
    signal.addEventListener("abort", disconnect);
    try {
      outcome = yield* attempt.events;
    } catch (error) {
      disconnect();
      outcome = failureOf(error);
    } finally {
      signal.removeEventListener("abort", disconnect);
      if (!outcome) disconnect();
    }
    signal.throwIfAborted();
    if ("stop" in outcome) return yield { type: "reply", ...outcome };

    if (OBJECTIONS.includes(outcome.kind) && adaptationsLeft-- > 0 && (await attempt.adapt(outcome)))
      continue;
    const delayMs = outcome.retryAfterMs ?? backOff(retries, options);
    if (retries >= (RETRIES[outcome.kind] ?? 0) || delayMs > LONGEST_WAIT_MS) throw explain(outcome, options);
    yield { type: "retry", attempt: ++retries, delayMs, reason: describeFailure(outcome, options) };
    await sleep(delayMs, undefined, { signal });
  }
}

/** The jitter keeps parallel sessions from coming back at the same moment. */
function backOff(retries: number, { retryDelayMs = FIRST_DELAY_MS }: ModelOptions): number {
  return Math.round(retryDelayMs * 2 ** retries * (1 + Math.random() / 4));
}
