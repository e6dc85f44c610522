import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { MetierError } from "../error.ts";

const WRITING_MS = 1_000;
// A file with this process's id may also be a dead one's, since a container gives out the same ids at each start.
const heldHere = new Set<string>();

/** Takes a lock that lasts no longer than this process, or throws `busy`. Returns the function that frees it. */
export function takeLock(file: string): () => void {
  if (isAbandoned(file)) rmSync(file, { force: true });
  try {
    writeFileSync(file, String(process.pid), { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (Reflect.get(Object(error), "code") !== "EEXIST") throw error;
    throw new MetierError(
      "busy",
      `This session is answering in another process. Wait for it, stop it, or start a new session. If there is no such process, delete ${file}.`,
    );
  }
  heldHere.add(file);
  return () => {
    heldHere.delete(file);
    rmSync(file, { force: true });
  };
}

function isAbandoned(file: string): boolean {
  try {
    const pid = Number(readFileSync(file, "utf8"));
    if (!(pid > 0)) return Date.now() - statSync(file).mtimeMs > WRITING_MS;
    return pid === process.pid ? !heldHere.has(file) : !process.kill(pid, 0);
  } catch (error) {
    return Reflect.get(Object(error), "code") === "ESRCH";
  }
}
