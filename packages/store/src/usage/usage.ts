import type { Database } from "../history/database.ts";

/** One load of one version of a skill. */
export interface Load {
  /** The skill's Markdown file, with links resolved. */
  path: string;
  digest: string;
  by: "model" | "user";
  /** ISO 8601. */
  at: string;
}

/** How often one state of a skill was loaded, by the model's choice and by the user's. */
export interface Usage {
  path: string;
  digest: string;
  byModel: number;
  byUser: number;
  firstUsedAt: string;
  lastUsedAt: string;
}

const SCHEMA = [
  `CREATE TABLE usage (
    path TEXT NOT NULL, digest TEXT NOT NULL, by_model INTEGER NOT NULL, by_user INTEGER NOT NULL,
    first_used_at TEXT NOT NULL, last_used_at TEXT NOT NULL, PRIMARY KEY (path, digest)
  ) WITHOUT ROWID`,
];

/** Counts a load. Processes that count at the same moment lose none. */
export function addLoad(database: Database, { path, digest, by, at }: Load): void {
  database.migrate("usage", SCHEMA);
  database.run(
    `INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
      by_model = by_model + excluded.by_model, by_user = by_user + excluded.by_user,
      last_used_at = max(last_used_at, excluded.last_used_at)`,
    path,
    digest,
    Number(by === "model"),
    Number(by === "user"),
    at,
    at,
  );
}

/** Every count, the latest used first. */
export function readUsage(database: Database): Usage[] {
  database.migrate("usage", SCHEMA);
  return database.all(
    `SELECT path, digest, by_model AS byModel, by_user AS byUser,
      first_used_at AS firstUsedAt, last_used_at AS lastUsedAt FROM usage ORDER BY last_used_at DESC`,
  );
}
