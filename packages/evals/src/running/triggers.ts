import { MetierError, type Model, messageOf } from "@metier/core";
import pLimit from "p-limit";
import type { TriggerQuery } from "../cases/queries.ts";
import { ERROR_SHARE } from "./experiment.ts";
import { metered } from "./meter.ts";

/** Which queries to try on which skill, and within which bounds. */
export interface TriggerOptions {
  skill: string;
  queries: readonly TriggerQuery[];
  model: Model;
  /** Gives one query to a fresh agent on this model, and resolves to the skills that it loaded. `spend` counts other tokens. */
  probe(query: string, model: Model, signal: AbortSignal, spend: (tokens: number) => void): Promise<string[]>;
  repeats?: number;
  concurrency?: number;
  maxTokens?: number;
  onProgress?(done: number, total: number): void;
  signal?: AbortSignal;
}

/** How well a skill's description draws the right requests. A rate is null when there is nothing to divide by. */
export interface TriggerReport {
  precision: number | null;
  recall: number | null;
  queries: (TriggerQuery & {
    /** Loaded in more than half of its runs. */
    triggered: boolean;
    loads: number;
    /** Without those that erred. */
    runs: number;
    /** Other skills, loaded in runs that did not load this one. */
    loadedInstead: string[];
  })[];
  errors: number;
  tokens: number;
}

/** Tries each query several times. Throws if it is stopped, passes `maxTokens`, or meets too many errors. */
export async function runTriggers(options: TriggerOptions): Promise<TriggerReport> {
  const { skill, repeats = 3, concurrency = 4, maxTokens = Infinity } = options;
  const total = options.queries.length * repeats;
  const stop = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  let [done, errors, tokens] = [0, 0, 0];
  const spend = (spent: number): void => {
    tokens += spent;
    if (tokens > maxTokens)
      stop.abort(
        new MetierError("token-ceiling", `Stopped at the ceiling of ${maxTokens} tokens. Raise it.`),
      );
  };
  const model = metered(options.model, spend);

  async function probe(query: string): Promise<string[] | undefined> {
    if (signal.aborted) return undefined;
    try {
      return await options.probe(query, model, signal, spend);
    } catch (error) {
      if (++errors > total * ERROR_SHARE)
        stop.abort(
          new MetierError("too-many-errors", `Too many runs erred to say anything. ${messageOf(error)}`),
        );
      return undefined;
    } finally {
      options.onProgress?.(++done, total);
    }
  }

  const limit = pLimit(concurrency);
  const queries = await Promise.all(
    options.queries.map(async (query) => {
      const tried = await Promise.all(Array.from({ length: repeats }, () => limit(probe, query.query)));
      const runs = tried.filter((loaded) => loaded !== undefined);
      const misses = runs.filter((loaded) => !loaded.includes(skill));
      const loads = runs.length - misses.length;
      const loadedInstead = [...new Set(misses.flat())];
      return { ...query, triggered: loads > misses.length, loads, runs: runs.length, loadedInstead };
    }),
  );
  if (options.signal?.aborted) throw new MetierError("interrupted", "Stopped before every query was tried.");
  signal.throwIfAborted();

  const answered = queries.filter(({ runs }) => runs > 0);
  const hits = answered.filter(({ triggered, shouldTrigger }) => triggered && shouldTrigger).length;
  const share = (field: "triggered" | "shouldTrigger"): number | null => {
    const { length } = answered.filter((query) => query[field]);
    return length ? hits / length : null;
  };
  return { precision: share("triggered"), recall: share("shouldTrigger"), queries, errors, tokens };
}
