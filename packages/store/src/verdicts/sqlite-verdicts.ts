import type { Database } from "../history/database.ts";
import type { VerdictEntry, VerdictStore } from "./verdict-store.ts";

// The JSON columns share the tables' version: any change to their shape but a new field is a step here.
const STEPS = [
  `CREATE TABLE verdicts (
     id TEXT NOT NULL UNIQUE, subject TEXT NOT NULL, digest TEXT NOT NULL, question TEXT NOT NULL,
     setup TEXT NOT NULL, recommendation TEXT NOT NULL, created_at TEXT NOT NULL, report TEXT NOT NULL);
   CREATE TABLE verdict_runs (
     verdict TEXT NOT NULL, key TEXT NOT NULL, run TEXT NOT NULL, detail TEXT NOT NULL, PRIMARY KEY (verdict, key))`,
];
const IMPROVEMENT_STEPS = [
  "CREATE TABLE improvements (id TEXT NOT NULL UNIQUE, subject TEXT NOT NULL, record TEXT NOT NULL)",
];
const START_STEPS = [
  "CREATE TABLE verdict_starts (id TEXT NOT NULL UNIQUE, subject TEXT NOT NULL, record TEXT NOT NULL)",
];

/** Verdicts in the shared database. */
export function sqliteVerdicts<Report, Run, Detail, Improvement = unknown, Start = unknown>(
  database: Database,
): VerdictStore<Report, Run, Detail, Improvement, Start> {
  database.migrate("verdicts", STEPS);
  const parsed = <Value>(sql: string, ...values: string[]): Value[] =>
    database.all<{ json: string }>(sql, ...values).map(({ json }) => JSON.parse(json));
  return {
    put({ id, subject, digest, question, setup, recommendation, createdAt }, report) {
      const values = [
        id,
        subject,
        digest,
        question,
        setup,
        recommendation,
        createdAt,
        JSON.stringify(report),
      ];
      database.run("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ...values);
    },
    entries: () =>
      database.all<VerdictEntry>(
        `SELECT id, subject, digest, question, setup, recommendation, created_at AS createdAt
         FROM verdicts ORDER BY created_at DESC, rowid DESC`,
      ),
    report: (id) => parsed<Report>("SELECT report AS json FROM verdicts WHERE id = ?", id)[0],
    putRun(id, key, run, detail) {
      const values = [id, key, JSON.stringify(run), JSON.stringify(detail)];
      database.run("INSERT OR REPLACE INTO verdict_runs VALUES (?, ?, ?, ?)", ...values);
    },
    runs: (id) => parsed<Run>("SELECT run AS json FROM verdict_runs WHERE verdict = ?", id),
    detail: (id, key) =>
      parsed<Detail>("SELECT detail AS json FROM verdict_runs WHERE verdict = ? AND key = ?", id, key)[0],
    putStart(id, subject, start) {
      database.migrate("verdict-starts", START_STEPS);
      database.run("DELETE FROM verdict_starts WHERE id IN (SELECT id FROM verdicts)");
      database.run(
        "INSERT OR REPLACE INTO verdict_starts VALUES (?, ?, ?)",
        id,
        subject,
        JSON.stringify(start),
      );
    },
    starts(subject) {
      database.migrate("verdict-starts", START_STEPS);
      return parsed<Start>(
        `SELECT record AS json FROM verdict_starts
         WHERE subject = ? AND id NOT IN (SELECT id FROM verdicts) ORDER BY rowid`,
        subject,
      );
    },
    putImprovement(id, subject, improvement) {
      database.migrate("improvements", IMPROVEMENT_STEPS);
      database.run(
        "INSERT INTO improvements VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
        id,
        subject,
        JSON.stringify(improvement),
      );
    },
    improvements(subject) {
      database.migrate("improvements", IMPROVEMENT_STEPS);
      return parsed<Improvement>(
        "SELECT record AS json FROM improvements WHERE subject = ? ORDER BY rowid",
        subject,
      );
    },
  };
}
