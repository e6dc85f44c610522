import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FieldScores, Indexing, SearchDocument } from "@metier/skills";
import type { Database } from "../history/database.ts";

const TABLES = ["summary", "body"] as const;
const BATCH = 500;
const MOST_BODY_TERMS = 48;

type Table = (typeof TABLES)[number];
type Row = [id: number, path: string, stamp: string];
/** `version` is SQLite's count of other connections' writes. */
type Rows = { version?: number; paths: Map<number, string>; stamps: Map<string, string> };

/** Reading every row would take longer than the search does. */
const lastRead = new WeakMap<Database, Rows>();

/** The index keeps no text, only where each stem occurs. A batch is written as one segment, and segments merge late. */
export const SCHEMA = [
  `CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL);
  ${TABLES.map(
    (table) => `CREATE VIRTUAL TABLE ${table} USING fts5(text, content='', contentless_delete=1,
      tokenize="porter unicode61 remove_diacritics 2 categories 'L* N* M*'");
      INSERT INTO ${table} (${table}, rank) VALUES ('hashsize', 8000000), ('automerge', 32), ('crisismerge', 64);`,
  ).join("\n")}`,
];

/** Indexes the documents whose stamps are new, and returns the path of every row. */
export async function update(
  database: Database,
  documents: readonly SearchDocument[],
  { onProgress, signal }: Indexing = {},
): Promise<Map<number, string>> {
  const { stamps, paths } = rowsOf(database);
  const changed = documents.filter(({ path, stamp }) => stamps.get(path) !== stamp);
  if (changed.length === 0 && documents.length === paths.size) return paths;
  const wanted = new Set(documents.map(({ path }) => path));
  // The other rows are those of other projects, or of files that are gone.
  const gone = [...paths].filter(([, path]) => !wanted.has(path) && !existsSync(path));
  if (gone.length + changed.length === 0) return paths;
  lastRead.delete(database);
  if (gone.length > 0) database.transaction(() => gone.map(([id]) => remove(database, id)));
  for (let done = 0; done < changed.length; done += BATCH) {
    signal?.throwIfAborted();
    onProgress?.({ done, total: changed.length });
    database.transaction(() => changed.slice(done, done + BATCH).map((document) => put(database, document)));
    await nextTurn();
  }
  if (changed.length > 0) onProgress?.({ done: changed.length, total: changed.length });
  return rowsOf(database).paths;
}

/** Scores every row that has any of the terms. */
export function score(database: Database, terms: readonly string[], paths: Map<number, string>): FieldScores {
  const phrases = terms.map((term) => `"${term.replaceAll('"', '""')}"`);
  const scoresOf = (table: Table, wanted: string[]): Map<string, number> => {
    if (wanted.length === 0) return new Map();
    const matches = selectRows<[id: number, score: number]>(
      database,
      "id, score",
      `SELECT rowid AS id, -bm25(${table}) AS score FROM ${table}(?)`,
      wanted.join(" OR "),
    );
    return new Map(matches.map(([id, score]) => [paths.get(id) ?? "", score]));
  };
  const summary = scoresOf("summary", phrases);
  // BM25 gives no weight to a word that most bodies have, and scoring it takes the longest.
  const commonest = summary.size > 0 ? paths.size / 2 : paths.size;
  return { summary, body: scoresOf("body", rarest(database, phrases, commonest)) };
}

function rarest(database: Database, phrases: string[], commonest: number): string[] {
  return database
    .all<{ phrase: string }>(
      `WITH counts AS MATERIALIZED (SELECT value AS phrase, (SELECT count(*) FROM body(value)) AS rows FROM json_each(?))
      SELECT phrase FROM counts WHERE rows BETWEEN 1 AND ? ORDER BY rows, phrase LIMIT ${MOST_BODY_TERMS}`,
      JSON.stringify(phrases),
      commonest,
    )
    .map(({ phrase }) => phrase);
}

function put(database: Database, document: SearchDocument): void {
  const { path, stamp } = document;
  const row = database.run("INSERT OR IGNORE INTO documents (path, stamp) VALUES (?, ?)", path, stamp);
  if (row.changes === 0) {
    replace(database, document);
    return;
  }
  const text = document.read();
  for (const table of TABLES)
    database.run(`INSERT INTO ${table} (rowid, text) VALUES (?, ?)`, row.lastInsertRowid, text[table]);
}

function replace(database: Database, document: SearchDocument): void {
  // Another process may have got here first, and then no row is stale.
  const query = "SELECT id FROM documents WHERE path = ? AND stamp <> ?";
  const stale = database.get<{ id: number }>(query, document.path, document.stamp);
  if (!stale) return;
  remove(database, stale.id);
  put(database, document);
}

function remove(database: Database, id: number): void {
  for (const table of [...TABLES, "documents"]) database.run(`DELETE FROM ${table} WHERE rowid = ?`, id);
}

function rowsOf(database: Database): Rows {
  const version = database.get<{ data_version: number }>("PRAGMA data_version")?.data_version;
  const known = lastRead.get(database);
  if (known && version !== undefined && known.version === version) return known;
  const rows = selectRows<Row>(database, "id, path, stamp", "SELECT * FROM documents");
  const paths = new Map(rows.map(([id, path]) => [id, path]));
  const read = { version, paths, stamps: new Map(rows.map(([, path, stamp]) => [path, stamp])) };
  lastRead.set(database, read);
  return read;
}

// One JSON value crosses from SQLite many times faster than ten thousand rows do. It crosses as bytes,
// since libsql aborts the process on text that is not UTF-8, which a damaged file may hold.
function selectRows<Tuple>(database: Database, columns: string, query: string, ...values: string[]): Tuple[] {
  const result = database.get<{ json: ArrayBuffer }>(
    `WITH found AS MATERIALIZED (${query})
    SELECT CAST(json_group_array(json_array(${columns})) AS BLOB) AS json FROM found`,
    ...values,
  );
  return JSON.parse(new TextDecoder().decode(result?.json));
}
