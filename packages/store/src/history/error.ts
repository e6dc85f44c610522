/** A failure of the store, with a stable `code` and a message that says what to do next. */
export class StoreError extends Error {
  override name = "StoreError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const SQLITE_CODES: Record<number, string> = { 5: "BUSY", 8: "READONLY", 11: "CORRUPT", 14: "CANTOPEN" };

/** The system's or SQLite's code for a failure, else the empty string. */
export function codeOf(error: unknown): string {
  const code = error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
  // libsql has no name for some extended codes, whose low byte is the plain one.
  const plain = SQLITE_CODES[Number(/^UNKNOWN_SQLITE_ERROR_(\d+)$/.exec(code)?.[1]) & 0xff];
  return plain ? `SQLITE_${plain}` : code;
}

/** Turns a full disk, a read-only folder or a damaged database into a `StoreError`. Other errors pass through. */
export function toStoreError(error: unknown, path: string): unknown {
  const known = (code: string, message: string) => new StoreError(code, message, { cause: error });
  const code = codeOf(error);
  if (/^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(?:WRITE|SHMSIZE|TRUNCATE))$/.test(code))
    return known("disk-full", `There is no room to write ${path}. Free some space and try again.`);
  if (/^(?:EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/.test(code))
    return known("read-only", `${path} cannot be written. Check its permissions and try again.`);
  if (/^SQLITE_(?:NOTADB|CORRUPT)/.test(code))
    return known("damaged-database", `${path} is damaged. Restore it, or move it aside to start afresh.`);
  return error;
}
