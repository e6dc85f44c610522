import { createHash } from "node:crypto";
import type { TreeFile } from "@metier/versioning";
import { isEval } from "./is-eval.ts";

type Files = readonly Pick<TreeFile, "path" | "bytes">[];

/**
 * A hash of a skill's files, as `sha256:…`. It ignores what git checkouts change between systems: CRLF in text,
 * executable bits, the Unicode form of names.
 */
export function skillDigest(files: Files): string {
  const lines = files.map(
    ({ path, bytes }) => `${JSON.stringify(path.normalize())} ${sha256(withUnixLines(bytes))}\n`,
  );
  return `sha256:${sha256(lines.sort().join(""))}`;
}

/** The digest without `evals/`. Status, verdicts and the lock file use it, so adding a case changes none of them. */
export function contentDigest(files: Files): string {
  return skillDigest(files.filter((file) => !isEval(file)));
}

function withUnixLines(bytes: Uint8Array): Uint8Array {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // Git converts no file that holds a NUL. Latin-1 carries every other byte through unchanged.
  if (!buffer.includes("\r\n") || buffer.includes(0)) return bytes;
  return Buffer.from(buffer.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}
