import type Libsql from "libsql";
import { connect, execWhenFree } from "./connect.ts";
import { codeOf, StoreError, toStoreError } from "./error.ts";

const BUSY_TIMEOUT_MS = 30_000;

/** What SQLite can bind. A blob is read back as an `ArrayBuffer`. */
export type SqlValue = string | number | null | Uint8Array;

/**
 * Opens, or creates, a SQLite file that several processes may share. `:memory:` gives a private one.
 * Only a `disposable` one has a write-ahead log: before SQLite 3.51.3, processes that share one can corrupt it.
 */
export async function openDatabase(file: string, { disposable = false } = {}): Promise<Database> {
  const connection = await connect(file);
  try {
    // SQLite's own time-out does not cover a change of mode, which first openers race for.
    if (disposable) await execWhenFree(connection, { sql: "PRAGMA journal_mode = WAL", file });
    else leaveWalMode(connection, file);
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return new Database(connection, file);
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** Version 0.1 set that mode, which cannot be left while it has the file open. A later start then does it. */
function leaveWalMode(connection: Libsql.Database, file: string): void {
  try {
    connection.exec("PRAGMA journal_mode = DELETE");
  } catch (error) {
    if (!codeOf(error).startsWith("SQLITE_BUSY")) throw toStoreError(error, file);
  }
}

/** A connection on which each area keeps its own tables. Statements are prepared once. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #file: string;
  readonly #statements = new Map<string, Libsql.Statement<unknown[]>>();

  constructor(connection: Libsql.Database, file: string) {
    this.#connection = connection;
    this.#file = file;
  }

  /** Runs the migrations that this file has not had yet. A released migration never changes: add another. */
  migrate(area: string, steps: readonly string[]): void {
    if (this.#stepsDone(area) === steps.length) return;
    this.transaction(() => {
      const done = this.#stepsDone(area);
      if (done > steps.length)
        throw new StoreError("newer-format", `${this.#file} was written by a newer Metier. Update Metier.`);
      this.exec("CREATE TABLE IF NOT EXISTS migrations (area TEXT PRIMARY KEY, steps INTEGER NOT NULL)");
      for (const step of steps.slice(done)) this.exec(step);
      this.run("INSERT OR REPLACE INTO migrations VALUES (?, ?)", area, steps.length);
    });
  }

  /** Runs statements that take no values. */
  exec(sql: string): void {
    this.#withStoreErrors(() => this.#connection.exec(sql));
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; lastInsertRowid: number } {
    const { changes, lastInsertRowid } = this.#withStoreErrors(() => this.#prepare(sql).run(values));
    return { changes, lastInsertRowid: Number(lastInsertRowid) };
  }

  /** `Row` is not checked: it must match what the query selects. */
  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#withStoreErrors(() => this.#prepare(sql).all(values)) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Runs synchronous `work` as the file's one writer: all of it lands, or none. Calls may nest. */
  transaction<T>(work: () => T): T {
    if (this.#withStoreErrors(() => this.#connection.inTransaction)) return work();
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } finally {
      if (this.#connection.inTransaction) this.exec("ROLLBACK");
    }
  }

  close(): void {
    this.#statements.clear();
    if (this.#connection.open) this.#connection.close();
  }

  #stepsDone(area: string): number {
    if (!this.get("SELECT 1 FROM sqlite_master WHERE name = 'migrations'")) return 0;
    return this.get<{ steps: number }>("SELECT steps FROM migrations WHERE area = ?", area)?.steps ?? 0;
  }

  #prepare(sql: string): Libsql.Statement<unknown[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #withStoreErrors<T>(work: () => T): T {
    // libsql aborts the whole process when a closed connection is used.
    if (!this.#connection.open) throw new StoreError("closed", `${this.#file} is closed. Open it again.`);
    try {
      return work();
    } catch (error) {
      // A statement that failed would fail again in the same way, whatever its values.
      this.#statements.clear();
      throw toStoreError(error, this.#file);
    }
  }
}
