import { open } from "node:fs/promises";
import { parseJson } from "../files.ts";

const CHUNK_BYTES = 256 * 1024;
/** A longer line holds a picture or a document, and parsing it would take several times its size in memory. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

/**
 * Gives `onLine` each line of a JSONL file from byte `start`, parsed, or `undefined` if it cannot be. A last line that
 * is cut short may still be being written: it is left out, and `end` is where it starts.
 */
export async function readJsonLines(
  path: string,
  start: number,
  onLine: (value: unknown) => void,
): Promise<{ end: number; isCutShort: boolean }> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let [position, end] = [start, start];
  let begun: Buffer[] = [];
  const emit = (line: string): void => {
    if (line.trim()) onLine(parseJson(line));
  };
  try {
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, position);
      if (bytesRead === 0) break;
      const chunk = buffer.subarray(0, bytesRead);
      let from = 0;
      for (let to = chunk.indexOf(NEWLINE); to !== -1; to = chunk.indexOf(NEWLINE, from)) {
        if (position + to - end > MAX_LINE_BYTES) onLine(undefined);
        else if (begun.length > 0) emit(Buffer.concat([...begun, chunk.subarray(0, to)]).toString());
        else emit(chunk.toString("utf8", from, to));
        begun = [];
        from = to + 1;
        end = position + from;
      }
      position += bytesRead;
      if (position - end > MAX_LINE_BYTES) begun = [];
      else if (from < bytesRead) begun.push(Buffer.from(chunk.subarray(from)));
    }
  } finally {
    await file.close();
  }
  const last = parseJson(Buffer.concat(begun).toString());
  if (last === undefined) return { end, isCutShort: position > end };
  onLine(last);
  return { end: position, isCutShort: false };
}
