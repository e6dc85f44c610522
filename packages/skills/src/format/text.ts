import { readFileSync, statSync } from "node:fs";
import { UnloadableError } from "./problem.ts";

/** The most that a skill's Markdown file may hold. */
export const MAX_BYTES = 1024 * 1024;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** A file's bytes. Its type is checked first, since reading a pipe or a device might never end. */
export function readBytes(path: string): Uint8Array {
  checkFile(path);
  return readFileSync(path);
}

/** Reads a file as text. Valid UTF-8 is read without a buffer, since thousands of buffers are slow to be freed. */
export function readText(path: string): string {
  checkFile(path);
  const text = readFileSync(path, "utf8");
  const isDoubtful = text.startsWith("\ufeff") || text.includes("\ufffd") || text.includes("\0");
  return isDoubtful ? textOf(readBytes(path)) : tidy(text);
}

/** A skill's text, with no byte order mark and with every line ending as `\n`. */
export function textOf(bytes: Uint8Array): string {
  checkSize(bytes.length);
  return tidy(decode(bytes));
}

function tidy(text: string): string {
  if (!/\S/.test(text)) {
    throw new UnloadableError(
      "empty",
      1,
      "The file is empty. Give it a description and instructions, or delete it.",
    );
  }
  return text.includes("\r") ? text.replace(/\r\r\n|\r\n?/g, "\n") : text;
}

function checkFile(path: string): void {
  const stats = statSync(path);
  if (!stats.isFile()) {
    throw new UnloadableError(
      "not-a-file",
      1,
      "This is not a regular file. Put a Markdown file in its place.",
    );
  }
  checkSize(stats.size);
}

function checkSize(size: number): void {
  if (size <= MAX_BYTES) return;
  const message = `The file has ${size} bytes, and the limit is 1 MiB. Move the detail into files beside it, and link to them.`;
  throw new UnloadableError("too-large", 1, message);
}

function decode(bytes: Uint8Array): string {
  try {
    const text = utf8.decode(bytes);
    // UTF-16 without its mark is valid UTF-8, full of NULs.
    if (!text.includes("\0")) return text;
  } catch {
    // Reported below, with the line.
  }
  const lossy = new TextDecoder().decode(bytes);
  const line = lossy.slice(0, lossy.search(/[\0\ufffd]/)).split("\n").length;
  throw new UnloadableError(
    "not-utf8",
    line,
    "The file is not UTF-8 text: this line has a NUL or a byte of another encoding. Save it again as UTF-8.",
  );
}
