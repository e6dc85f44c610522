import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { MetadataCache } from "@metier/skills";

/** Raise it whenever the same skill file would be read differently. */
const FORMAT = 3;
/** Fewer files than this are read about as fast as their cache. */
const FEWEST_FILES = 10;
/** The cache is split into lines, since one string for a large library would be held in memory several times over. */
const FILES_PER_LINE = 100;

type Survey = Parameters<MetadataCache["write"]>[1];

/**
 * Keeps each root's metadata as one file in `folder`: lines of JSON, of which the last is a checksum.
 * A file that is damaged, half written by another process, or cannot be written costs time only.
 */
export function fileMetadataCache(folder: string): MetadataCache {
  const fileOf = (key: string) =>
    join(folder, `metadata-${createHash("sha256").update(key).digest("hex").slice(0, 16)}`);
  return {
    read(key) {
      try {
        const bytes = readFileSync(fileOf(key));
        const lines = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
        return bytes.toString("utf8", lines.length) === checksumLine(crc32(lines))
          ? surveyOf(lines)
          : undefined;
      } catch {
        return undefined;
      }
    },
    write(key, survey) {
      try {
        const file = fileOf(key);
        if (existsSync(file)) rmSync(file);
        if (survey.files.length < FEWEST_FILES) return;
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        let checksum = 0;
        for (const line of linesOf(survey)) {
          appendFileSync(file, line);
          checksum = crc32(line, checksum);
        }
        appendFileSync(file, checksumLine(checksum));
      } catch {
        // The next start reads the skills themselves.
      }
    },
  };
}

function checksumLine(checksum: number): string {
  return JSON.stringify({ v: FORMAT, crc32: checksum });
}

function* linesOf({ files, ...rest }: Survey): Generator<string> {
  yield `${JSON.stringify(rest)}\n`;
  for (let start = 0; start < files.length; start += FILES_PER_LINE)
    yield `${JSON.stringify(files.slice(start, start + FILES_PER_LINE))}\n`;
}

function surveyOf(lines: Buffer): Survey {
  const values = [];
  for (let start = 0; start < lines.length; start = lines.indexOf("\n", start) + 1)
    values.push(JSON.parse(lines.toString("utf8", start, lines.indexOf("\n", start))));
  const [rest, ...files] = values;
  return { ...rest, files: files.flat() };
}
