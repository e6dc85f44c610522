import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import * as z from "zod";

const VERSION = 1;
const LOG = "changes.jsonl";

/** One write by a file tool. Texts go by their digests. */
export interface Change {
  turn: string;
  path: string;
  /** The text that this write, and the turn's writes that led straight to it, replaced. Absent for a new file. */
  before?: string;
  after: string;
  /** The outermost folder that was made for a new file. */
  madeFolder?: string;
}

type Row = Change | { undone: string };

/** The name under which a text is kept. */
export function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** An append-only list of changes, with each replaced text in a plain file beside it, or else in memory. */
export class ChangeLog {
  readonly #folder: string | undefined;
  readonly #texts = new Map<string, string>();
  readonly #rows: Row[] = [];
  #turn: string | undefined;

  constructor(folder: string | undefined) {
    this.#folder = folder;
  }

  beginTurn(): void {
    this.#turn = undefined;
  }

  /** The changes that have not been undone, oldest first. */
  changes(): Change[] {
    const rows = this.#read();
    const undone = new Set(rows.flatMap((row) => ("undone" in row ? [row.undone] : [])));
    return rows.flatMap((row) => ("undone" in row || undone.has(row.turn) ? [] : [row]));
  }

  record(path: string, before: string | undefined, after: string): void {
    this.#turn ??= randomUUID();
    const turn = this.#turn;
    const last = this.changes().findLast((change) => change.turn === turn && change.path === path);
    const origin =
      before === undefined
        ? { madeFolder: firstMissing(dirname(path)) }
        : last?.after === digestOf(before)
          ? last
          : { before: this.#keep(before) };
    this.#append({ ...origin, turn, path, after: digestOf(after) });
  }

  markUndone(turn: string): void {
    this.#append({ undone: turn });
    this.beginTurn();
  }

  /** Where a person can find a kept text. */
  fileOf(digest: string): string | undefined {
    return this.#folder && join(this.#folder, digest);
  }

  text(digest: string): string {
    const file = this.fileOf(digest);
    const text = file ? existsSync(file) && readFileSync(file, "utf8") : this.#texts.get(digest);
    if (typeof text === "string" && digestOf(text) === digest) return text;
    throw new MetierError("lost-copy", "its earlier text is no longer kept");
  }

  #keep(text: string): string {
    const digest = digestOf(text);
    if (this.#folder) writeFileSync(privateFile(this.#folder, digest), text, { mode: 0o600 });
    else this.#texts.set(digest, text);
    return digest;
  }

  // Each row starts its own line, so one that a crash cut short spoils no other.
  #append(row: Row): void {
    const line = `\n${JSON.stringify({ v: VERSION, ...row })}`;
    if (this.#folder) appendFileSync(privateFile(this.#folder, LOG), line, { mode: 0o600 });
    else this.#rows.push(row);
  }

  // Read anew each time, since another process may have had a turn in the same session.
  #read(): Row[] {
    const file = this.#folder && join(this.#folder, LOG);
    return file && existsSync(file) ? parseRows(readFileSync(file, "utf8")) : this.#rows;
  }
}

function parseRows(text: string): Row[] {
  const [v, digest] = [z.literal(VERSION), z.string().regex(/^[\da-f]{64}$/)];
  const change = { turn: z.string(), path: z.string(), before: digest.optional(), after: digest };
  const row = z.union([
    z.object({ v, ...change, madeFolder: z.string().optional() }),
    z.object({ v, undone: z.string() }),
  ]);
  return text.split("\n").flatMap((line) => {
    try {
      return [row.parse(JSON.parse(line))];
    } catch {
      // A row is written before its change, so a torn one stands for no change.
      return [];
    }
  });
}

function privateFile(folder: string, name: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, name);
}

function firstMissing(folder: string): string | undefined {
  return existsSync(folder) || dirname(folder) === folder
    ? undefined
    : (firstMissing(dirname(folder)) ?? folder);
}
