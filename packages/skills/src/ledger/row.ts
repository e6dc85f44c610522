import { createHash } from "node:crypto";

/** The format of a ledger's rows. */
export const LEDGER_FORMAT = 1;

/** What a row says of a fact. */
export type LedgerOp =
  | { op: "create"; topic: string; statement: string }
  | { op: "corroborate" }
  | { op: "update"; statement: string }
  | { op: "invalidate"; reason: string };

/** One line of the ledger. */
export type LedgerRow = LedgerOp & {
  v: typeof LEDGER_FORMAT;
  /** The fact. */
  id: string;
  session: string;
  /** ISO 8601. */
  at: string;
  /** A quotation from the session that supports the row. */
  quote?: string;
  by?: "user";
  /** The `wordingHash` of the statement meant. Without it, the statement current at `at`. */
  of?: string;
};

/** A row, and its place in the file. */
export interface LedgerEntry {
  row: LedgerRow;
  line: number;
}

/** A line that was skipped. The message ends with the remedy, where one is needed. */
export interface LedgerProblem {
  code: "torn-row" | "unknown-row" | "invalid-row" | "duplicate-row" | "unknown-fact" | "id-taken";
  line: number;
  message: string;
}

/** A hash of one wording of a fact: the first 16 hex digits of the statement's SHA-256. */
export function wordingHash(statement: string): string {
  return createHash("sha256").update(oneLine(statement)).digest("hex").slice(0, 16);
}

/** A row as a line of the file, with its keys in a fixed order. */
export function formatRow({ v, op, id, session, at, ...rest }: LedgerRow): string {
  return JSON.stringify({ v, op, id, session, at, ...rest });
}

export function oneLine(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim();
}
