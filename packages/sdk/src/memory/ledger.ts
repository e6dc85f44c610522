import { join } from "node:path";
import { projectKey } from "@metier/library";
import {
  type Diagnostic,
  type Fact,
  foldLedger,
  formatRow,
  LEDGER_PATH,
  type LedgerRow,
} from "@metier/skills";
import { readLedger } from "@metier/store";
import type { LedgerContext, MemoryContext } from "./context.ts";

const CLOCK_SKEW_MS = 5 * 60 * 1_000;

/** Whether only a wrong clock or a slip of the hand can have given this time. */
export function isFuture(at: string): boolean {
  return Date.parse(at) > Date.now() + CLOCK_SKEW_MS;
}

/** The project's facts, were `pending` appended, and what is wrong in its ledger. */
export function ledgerOf(
  context: LedgerContext,
  pending: readonly LedgerRow[] = [],
): { path: string; facts: Fact[]; diagnostics: Diagnostic[] } {
  const text = [readLedger(context.projectRoot), ...pending.map(formatRow)].join("\n");
  const { facts, problems } = foldLedger(text, context.settings.memory.threshold);
  const path = join(context.projectRoot, LEDGER_PATH);
  const ahead = facts
    .filter(({ updatedAt }) => isFuture(updatedAt))
    .map(({ id, updatedAt }) => ({
      code: "future-row",
      message: `"${id}" has a row dated ${updatedAt}, which would outrank later rows from another branch. Mend its "at".`,
    }));
  return {
    path,
    facts,
    diagnostics: [...problems, ...ahead].map((problem) => ({ ...problem, severity: "warning", path })),
  };
}

/** Lets one process at a time do a job for this project. */
export function withProjectLock<Result>(
  { storage, projectRoot }: MemoryContext,
  job: "curate" | "project",
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return storage.withLock(`${job}-${projectKey(projectRoot)}`, work, signal);
}
