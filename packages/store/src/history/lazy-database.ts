import { existsSync } from "node:fs";
import { type Database, openDatabase } from "./database.ts";

/** A database that is opened at its first use, so that only reading creates no file. */
export interface LazyDatabase {
  exists(): boolean;
  /** Creates the file if need be. After a failure, the next call tries again. */
  open(): Promise<Database>;
  close(): Promise<void>;
}

/** The database in `file`, which is not touched until `open`. */
export function lazyDatabase(file: string): LazyDatabase {
  let opening: Promise<Database> | undefined;
  return {
    exists: () => existsSync(file),
    open() {
      opening ??= openDatabase(file).catch((error) => {
        opening = undefined;
        throw error;
      });
      return opening;
    },
    async close() {
      (await opening?.catch(() => undefined))?.close();
      opening = undefined;
    },
  };
}
