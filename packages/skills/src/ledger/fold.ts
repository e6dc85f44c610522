import type { Evidence, Fact } from "./fact.ts";
import { parseLedger } from "./parse.ts";
import { formatRow, type LedgerEntry, type LedgerProblem, type LedgerRow, wordingHash } from "./row.ts";

/** The state of a ledger: its facts, oldest first, and the lines that were skipped. */
export interface Ledger {
  facts: Fact[];
  problems: LedgerProblem[];
}

interface FactState {
  fact: Fact;
  sessions: Set<string>;
  wording?: string;
}

const RANK = { create: 0, corroborate: 1, update: 2, invalidate: 3 };

/**
 * Computes the facts from a ledger's text. A fact that `threshold` sessions confirmed is learned. The order of the
 * rows does not matter, so ledgers that git merged give the same facts everywhere.
 */
export function foldLedger(text: string, threshold: number): Ledger {
  const { entries, problems } = parseLedger(text);
  return foldEntries(entries, threshold, problems);
}

/**
 * Returns `foldLedger`'s facts for a text that only grows. The first text is folded whole; after that, only the facts
 * that have new rows are, since no row bears on another fact than its own.
 */
export function growingLedger(threshold: number): (text: string) => Fact[] {
  let known: { text: string; entries: LedgerEntry[]; facts: Fact[] } | undefined;
  return (text) => {
    if (!known || !text.startsWith(known.text)) {
      const { entries } = parseLedger(text);
      known = { text, entries, facts: foldEntries(entries, threshold).facts };
    }
    const added = parseLedger(text.slice(known.text.length)).entries;
    if (added.length === 0) return known.facts;
    const ids = new Set(added.map(({ row }) => row.id));
    const { facts } = foldEntries(
      [...known.entries.filter(({ row }) => ids.has(row.id)), ...added],
      threshold,
    );
    return [...known.facts.filter(({ id }) => !ids.has(id)), ...facts].sort(
      (a, b) => compare(a.createdAt, b.createdAt) || compare(a.id, b.id),
    );
  };
}

function foldEntries(entries: LedgerEntry[], threshold: number, problems: LedgerProblem[] = []): Ledger {
  const tallies = new Map<string, FactState>();
  let previous: LedgerEntry | undefined;
  for (const entry of entries.sort(inFoldOrder)) {
    const { row, line } = entry;
    if (previous && inFoldOrder(previous, entry) === 0) {
      problems.push({ code: "duplicate-row", line, message: `The row repeats line ${previous.line}.` });
      continue;
    }
    previous = entry;
    const fault = apply(tallies, row);
    if (fault) problems.push({ ...fault, line });
  }
  const facts = [...tallies.values()].map(({ fact, sessions }): Fact => {
    const learned = fact.confirmed || sessions.size >= threshold;
    const status = fact.withdrawal ? "withdrawn" : learned ? "learned" : "candidate";
    return { ...fact, sessions: sessions.size, status };
  });
  return { facts, problems: problems.sort((a, b) => a.line - b.line) };
}

function inFoldOrder({ row: a }: LedgerEntry, { row: b }: LedgerEntry): number {
  return (
    compare(a.at, b.at) ||
    RANK[a.op] - RANK[b.op] ||
    compare(a.id, b.id) ||
    compare(a.session, b.session) ||
    compare(formatRow(a), formatRow(b))
  );
}

/** By code unit: the order must not depend on anyone's locale. */
export function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function apply(tallies: Map<string, FactState>, row: LedgerRow): Omit<LedgerProblem, "line"> | undefined {
  if (row.op === "create" && !tallies.has(row.id)) tallies.set(row.id, begin(row));
  const tally = tallies.get(row.id);
  if (!tally) {
    return { code: "unknown-fact", message: `No earlier row creates "${row.id}". Check its "id" and "at".` };
  }
  const { fact } = tally;
  fact.updatedAt = row.at;

  if (row.op === "create") {
    if (fact.withdrawal) {
      reword(tally, row.statement);
      fact.topic = row.topic;
    } else if (row.statement !== fact.statement) {
      return { code: "id-taken", message: `"${row.id}" names another fact. Use "update", or a new id.` };
    }
    count(tally, row);
  } else if (fact.withdrawal) {
    // A branch that had not seen the withdrawal cannot undo it. Only a new `create` does.
  } else if (row.op === "update") {
    if (row.statement !== fact.statement) reword(tally, row.statement);
    count(tally, row);
  } else if (meansCurrentWording(tally, row)) {
    if (row.op === "corroborate") count(tally, row);
    else fact.withdrawal = { ...evidenceOf(row), reason: row.reason };
  }
  return undefined;
}

function begin({ id, topic, statement, at }: LedgerRow & { op: "create" }): FactState {
  const standing = { status: "candidate" as const, sessions: 0, confirmed: false };
  const fact = { id, topic, statement, ...standing, evidence: [], earlier: [], createdAt: at, updatedAt: at };
  return { fact, sessions: new Set() };
}

function reword(tally: FactState, statement: string): void {
  const { fact } = tally;
  fact.earlier.push({ statement: fact.statement, evidence: fact.evidence });
  Object.assign(fact, { statement, evidence: [], confirmed: false });
  delete fact.withdrawal;
  tally.sessions.clear();
  tally.wording = undefined;
}

function meansCurrentWording(tally: FactState, row: LedgerRow): boolean {
  if (row.of === undefined) return true;
  tally.wording ??= wordingHash(tally.fact.statement);
  return row.of === tally.wording;
}

function count({ fact, sessions }: FactState, row: LedgerRow): void {
  if (row.by === "user") fact.confirmed = true;
  else if (sessions.has(row.session)) return;
  else sessions.add(row.session);
  fact.evidence.push(evidenceOf(row));
}

function evidenceOf({ session, at, quote, by }: LedgerRow): Evidence {
  return { session, at, ...(quote && { quote }), ...(by && { by }) };
}
