import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Libsql from "libsql";
import { codeOf, StoreError, toStoreError } from "./error.ts";

const PATIENCE_MS = 120_000;

/** A bare SQLite connection. The native module is loaded here, and only when something needs it. */
export async function connect(file: string): Promise<Libsql.Database> {
  const { default: Sqlite } = await import("libsql");
  try {
    if (file !== ":memory:") createPrivately(file);
  } catch (error) {
    throw toStoreError(error, dirname(file));
  }
  try {
    return new Sqlite(file);
  } catch (cause) {
    throw new StoreError("read-only", `${file} cannot be opened. Check its permissions and try again.`, {
      cause,
    });
  }
}

// History holds whatever people had in their skills. Closing a file that exists would drop this process's locks on it.
function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  if (!existsSync(file)) writeFileSync(file, "", { flag: "a", mode: 0o600 });
}

/** Runs `sql` once nobody else holds the file, without stopping the event loop meanwhile. */
export async function execWhenFree(
  connection: Libsql.Database,
  { sql, file, signal }: { sql: string; file: string; signal?: AbortSignal },
): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
    signal?.throwIfAborted();
    try {
      connection.exec(sql);
      return;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY")) throw toStoreError(error, file);
    }
    await sleep(2 + Math.random() * 18);
  }
  throw new StoreError(
    "busy",
    `Another process has held ${file} for two minutes. Let it finish, or stop it.`,
  );
}
