import { join } from "node:path";
import { MetierError } from "@metier/core";
import { projectKey } from "@metier/library";
import {
  type Diagnostic,
  type Fact,
  foldLedger,
  formatRow,
  growingLedger,
  LEDGER_PATH,
  type LedgerRow,
  whyUnreadable,
} from "@metier/skills";
import { readLedger } from "@metier/store";
import type { LedgerContext, MemoryContext } from "./context.ts";

const CLOCK_SKEW_MS = 5 * 60 * 1_000;

/** Whether only a wrong clock or a slip of the hand can have given this time. */
export function isFuture(at: string): boolean {
  return Date.parse(at) > Date.now() + CLOCK_SKEW_MS;
}

/** The ledger's text. Throws if some of it is beyond this release, so that nothing is changed on a part of the truth. */
export function readWholeLedger(projectRoot: string): string {
  const text = readLedger(projectRoot);
  const cause = whyUnreadable(text);
  if (!cause) return text;
  throw new MetierError(
    "unreadable-ledger",
    `${join(projectRoot, LEDGER_PATH)} ${cause}. Nothing was changed.`,
  );
}

/** Returns the project's facts as they are at each call, were `pending` appended. The ledger is folded once. */
export function factReader({
  projectRoot,
  settings,
}: LedgerContext): (pending: readonly LedgerRow[]) => Fact[] {
  const factsOf = growingLedger(settings.memory.threshold);
  return (pending) =>
    factsOf(readWholeLedger(projectRoot) + pending.map((row) => `\n${formatRow(row)}`).join(""));
}

/** The project's facts, and what is wrong in its ledger. */
export function ledgerOf(
  context: LedgerContext,
  text = readLedger(context.projectRoot),
): { path: string; facts: Fact[]; diagnostics: Diagnostic[] } {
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
