import {
  LEDGER_FORMAT,
  type LedgerEntry,
  type LedgerOp,
  type LedgerProblem,
  type LedgerRow,
  oneLine,
} from "./row.ts";

type Fault = Omit<LedgerProblem, "line">;
type Fields = Record<string, unknown>;

const NEEDS = new Map<string, string[]>([
  ["create", ["topic", "statement"]],
  ["corroborate", []],
  ["update", ["statement"]],
  ["invalidate", []],
]);
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
const CONFLICT_MARKER = /^([<=>|])\1{6}/;

/** Reads each line on its own, so that a damaged one costs no other. */
export function parseLedger(text: string): { entries: LedgerEntry[]; problems: LedgerProblem[] } {
  const entries: LedgerEntry[] = [];
  const problems: LedgerProblem[] = [];
  for (const [index, padded] of text.split(/\r\n?|\n/).entries()) {
    const source = padded.trim();
    if (!source) continue;
    const parsed = parseRow(source);
    if ("code" in parsed) problems.push({ ...parsed, line: index + 1 });
    else entries.push({ row: parsed, line: index + 1 });
  }
  return { entries, problems };
}

/** Why rows of this ledger are hidden from this release, if they are. Acting on the rest would undo what they say. */
export function whyUnreadable(text: string): string | undefined {
  if (text.includes("\0")) return "is not UTF-8 text. Save it as UTF-8";
  const isNewer = [...text.matchAll(/(?<!\\)"v"\s*:\s*"?(\d+)/g)].some(([, v]) => Number(v) > LEDGER_FORMAT);
  return isNewer ? "has rows from a newer Metier. Upgrade Metier" : undefined;
}

function parseRow(source: string): LedgerRow | Fault {
  const fields = parseObject(source);
  if (!fields) return { code: "torn-row", message: whyUnparsable(source) };
  if (textOf(fields.v) !== `${LEDGER_FORMAT}`) return unknown("v", fields.v, `${LEDGER_FORMAT}`);
  const op = textOf(fields.op).toLowerCase();
  const needs = NEEDS.get(op);
  if (!needs) return unknown("op", fields.op, [...NEEDS.keys()].join(", "));
  const missing = ["id", "session", ...needs].find((key) => !textOf(fields[key]));
  if (missing) return { code: "invalid-row", message: `The row has no text for "${missing}". Add it.` };
  const at = instantOf(textOf(fields.at));
  if (!at) return { code: "invalid-row", message: `"at" is not a time. Write it as 2025-01-31T09:30:00Z.` };

  const [id, session] = [textOf(fields.id), textOf(fields.session)];
  const row: LedgerRow = { v: LEDGER_FORMAT, id, session, at, ...opOf(op, fields) };
  if (fields.quote) row.quote = textOf(fields.quote);
  if (textOf(fields.by).toLowerCase() === "user") row.by = "user";
  // A whole digest, as `sha256sum` prints it, names the same wording as its start.
  if (fields.of) row.of = textOf(fields.of).toLowerCase().replace("sha256:", "").slice(0, 16);
  return row;
}

function opOf(op: string, { topic, statement, reason }: Fields): LedgerOp {
  if (op === "create") return { op, topic: textOf(topic), statement: textOf(statement) };
  if (op === "update") return { op, statement: textOf(statement) };
  if (op === "invalidate") return { op, reason: textOf(reason) };
  return { op: "corroborate" };
}

function parseObject(source: string): Fields | undefined {
  try {
    return source.startsWith("{") ? JSON.parse(source) : undefined;
  } catch {
    return undefined;
  }
}

function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? oneLine(String(value)) : "";
}

// A time with no zone is UTC, so that teammates in different zones fold the same order.
function instantOf(text: string): string | undefined {
  const [, date, time = "00:00", zone = "Z"] = TIME.exec(text) ?? [];
  const instant = new Date(`${date}T${time}${zone}`);
  return date && !Number.isNaN(instant.getTime()) ? instant.toISOString() : undefined;
}

function unknown(key: string, value: unknown, known: string): Fault {
  const found = value === undefined ? "missing" : JSON.stringify(value).slice(0, 40);
  return {
    code: "unknown-row",
    message: `"${key}" is ${found}, and this Metier knows ${known}. Mend the row, or upgrade Metier.`,
  };
}

function whyUnparsable(source: string): string {
  if (CONFLICT_MARKER.test(source))
    return "This is a merge conflict's marker. Delete it and keep both sides.";
  if (source.includes("\0")) return "The line is not UTF-8 text. Save the file as UTF-8.";
  return "The line is not one whole JSON object. Mend it or delete it.";
}
