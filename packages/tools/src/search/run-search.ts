import { setImmediate } from "node:timers/promises";
import { createContext, Script } from "node:vm";
import { MetierError } from "@metier/core";

const MAX_RESULTS = 500;
const MAX_CHARACTERS = 20_000;
const MAX_SECONDS = 30;
const SLICE_MS = 20;
const STUCK_MS = 3_000;

/** A search as a generator of short steps. Each yields one line of the result, or `undefined`. */
export type SearchSteps = Generator<string | undefined, void>;

/**
 * Runs a search within bounds of size and time, in slices that leave the event loop free. Each slice is under
 * a `vm` time-out, the one thing that stops a runaway regular expression in this thread.
 */
export async function runSearch(
  steps: SearchSteps,
  signal: AbortSignal,
  ifEmpty: () => string,
): Promise<string> {
  const lines: string[] = [];
  let size = 0;
  let ending: string | undefined;
  const deadline = performance.now() + MAX_SECONDS * 1000;

  function slice(): void {
    const until = performance.now() + SLICE_MS;
    while (ending === undefined && performance.now() < until) {
      const { done, value } = steps.next();
      if (done) ending = "";
      if (value === undefined) continue;
      size += value.length + 1;
      if (lines.length < MAX_RESULTS && size <= MAX_CHARACTERS) lines.push(value);
      else ending = "\n\n[There are more results. Narrow the pattern or the path.]";
    }
    if (until > deadline) ending ??= `\n\n[Stopped after ${MAX_SECONDS} s. Narrow the path.]`;
  }

  const [script, context] = [new Script("slice()"), createContext({ slice })];
  while (ending === undefined) {
    await setImmediate();
    signal.throwIfAborted();
    try {
      script.runInContext(context, { timeout: STUCK_MS });
    } catch (error) {
      if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new MetierError(
        "slow-search",
        "The search takes too long. Avoid nested repeats such as (a+)+, or narrow the path.",
      );
    }
  }
  return (lines.join("\n") || ifEmpty()) + ending;
}
