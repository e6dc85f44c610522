import type { RunRecord, RunResult } from "@metier/evals";
import type { VerdictStore } from "@metier/store";
import type { Attempt } from "../improvement.ts";
import type { Unfinished, Verdict } from "../types.ts";

/** Verdicts with their runs, and attempts to improve a skill. */
export type Verdicts = VerdictStore<Verdict, RunResult, RunRecord, Attempt, Unfinished & { digest: string }>;

/** Where verdicts are kept. */
export interface VerdictStorage {
  /** The store, created if need be. */
  open(): Promise<Verdicts>;
  /** The store, unless looking would create it. */
  existing(): Promise<Verdicts | undefined>;
  /** Runs `work` while nobody else who shares the store holds the lock of this name. */
  withLock<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
}
