import { readFileSync, statSync } from "node:fs";
import { MetierError } from "@metier/core";
import type { AllowedPath } from "../workspace/file-access.ts";

const MAX_FILE_BYTES = 16 * 2 ** 20;

/** A file's bytes, or nothing if it is missing. Throws on a folder, a pipe, a device or a huge file. */
export function readBytes({ real, shown }: AllowedPath): Buffer | undefined {
  const entry = statSync(real, { throwIfNoEntry: false });
  if (!entry) return undefined;
  if (entry.isDirectory()) throw unusable(`${shown} is a folder. Name a file in it.`);
  if (!entry.isFile()) throw unusable(`${shown} is not a regular file.`);
  if (entry.size > MAX_FILE_BYTES) throw unusable(`${shown} is over 16 MiB. Work on it with bash.`);
  return readFileSync(real);
}

/** The error for a file that should be there. */
export function missing({ shown }: AllowedPath): MetierError {
  return unusable(`${shown} does not exist. Look for it with glob.`);
}

/** The error for a file that is not text. */
export function notText({ shown }: AllowedPath): MetierError {
  return unusable(`${shown} is not UTF-8 text: it is binary or in another encoding. Work on it with bash.`);
}

function unusable(message: string): MetierError {
  return new MetierError("unusable-file", message);
}
