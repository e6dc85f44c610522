import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import type { AllowedPath } from "../workspace/file-access.ts";
import { entryAt } from "../workspace/paths.ts";

const MAX_FILE_BYTES = 16 * 2 ** 20;
const OPEN_FILES = "/proc/self/fd";
const CAN_PIN = process.platform === "linux" && fs.existsSync(OPEN_FILES);

/** A file's bytes, or nothing if it is missing. Throws on a folder, a pipe, a device or a huge file. */
export function readBytes({ real, shown }: AllowedPath): Buffer | undefined {
  const entry = fs.statSync(real, { throwIfNoEntry: false });
  if (!entry) return undefined;
  if (entry.isDirectory()) throw unusable(`${shown} is a folder. Name a file in it.`);
  if (!entry.isFile()) throw unusable(`${shown} is not a regular file.`);
  if (entry.size > MAX_FILE_BYTES) throw unusable(`${shown} is over 16 MiB. Work on it with bash.`);
  return pinned(real, (path) => fs.readFileSync(path));
}

/** A file's text, with its BOM and line endings, or nothing if it is missing. */
export function readText(place: AllowedPath): string | undefined {
  const bytes = readBytes(place);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw notText(place);
  return bytes?.toString();
}

/** Writes a file by a rename, which leaves the old one whole on failure and never goes through a hard link. */
export function replaceFile(real: string, text: string): void {
  const old = entryAt(real);
  fs.mkdirSync(dirname(real), { recursive: true });
  for (const path of [dirname(real), ...(old ? [real] : [])]) fs.accessSync(path, fs.constants.W_OK);
  pinned(dirname(real), (folder) => {
    const draft = join(folder, `.${randomUUID()}.tmp`);
    const file = fs.openSync(draft, "wx", old?.mode);
    try {
      fs.writeFileSync(file, text);
      if (old && process.getuid?.() === 0) fs.fchownSync(file, old.uid, old.gid);
      if (old) fs.fchmodSync(file, old.mode);
      fs.renameSync(draft, join(folder, basename(real)));
    } finally {
      fs.closeSync(file);
      fs.rmSync(draft, { force: true });
    }
  });
}

/** The error for a file that should be there. */
export function missing({ shown }: AllowedPath): MetierError {
  return unusable(`${shown} does not exist. Look for it with glob.`);
}

/** The error for a file that is not text. */
export function notText({ shown }: AllowedPath): MetierError {
  return unusable(`${shown} is not UTF-8 text: it is binary or in another encoding. Work on it with bash.`);
}

// A background command could swap a folder for a link after the path was judged. An open file cannot be swapped.
function pinned<T>(real: string, use: (path: string) => T): T {
  if (!CAN_PIN) return use(real);
  const opened = fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const path = `${OPEN_FILES}/${opened}`;
    // A disk that ignores letter case may answer with another spelling.
    if (fs.readlinkSync(path).toLowerCase() === real.toLowerCase()) return use(path);
    throw unusable(`${basename(real)} was moved while it was being opened. Try again.`);
  } finally {
    fs.closeSync(opened);
  }
}

function unusable(message: string): MetierError {
  return new MetierError("unusable-file", message);
}
