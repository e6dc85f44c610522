import { maskSecrets } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { createPatch, OMIT_HEADERS } from "diff";
import { printable } from "../printable.ts";

// The search for the shortest diff is quadratic in its length. Past this, a file is shown as replaced.
const MAX_EDITS = 1_000;

/** How one file differs between two states of a skill. */
export interface FileChange {
  path: string;
  change: "added" | "changed" | "removed";
  size: number;
  executable: boolean;
  /** In unified form, with secrets masked. */
  patch: string;
}

/** One file that two trees do not have alike. */
export interface FilePair {
  path: string;
  before?: TreeFile;
  after?: TreeFile;
}

/** The files that differ between two trees, in bytes or run bit, sorted by path. */
export function differing(before: readonly TreeFile[], after: readonly TreeFile[]): FilePair[] {
  const pairs = new Map<string, FilePair>(
    before.map((file) => [file.path, { path: file.path, before: file }]),
  );
  for (const file of after) pairs.set(file.path, { ...pairs.get(file.path), path: file.path, after: file });
  return [...pairs.values()]
    .filter(({ before, after }) => !before || !after || !isSameFile(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** How two trees differ, for a person to read. */
export function diffTrees(from: readonly TreeFile[], to: readonly TreeFile[]): FileChange[] {
  return differing(from, to).map(({ path, before, after }) => {
    const name = printable(path);
    const header = `--- ${before ? `a/${name}` : "/dev/null"}\n+++ ${after ? `b/${name}` : "/dev/null"}\n`;
    return {
      path,
      change: before && after ? "changed" : after ? "added" : "removed",
      size: (after ?? before)?.bytes.length ?? 0,
      executable: (after ?? before)?.executable ?? false,
      patch: runBitNote(name, before, after) + header + hunks(before, after),
    };
  });
}

function isSameFile(a: TreeFile, b: TreeFile): boolean {
  return a.executable === b.executable && Buffer.compare(a.bytes, b.bytes) === 0;
}

function runBitNote(name: string, before?: TreeFile, after?: TreeFile): string {
  if (!after || after.executable === (before?.executable ?? false)) return "";
  return `${name} is ${after.executable ? "made" : "no longer"} executable\n`;
}

function hunks(before?: TreeFile, after?: TreeFile): string {
  if (before?.bytes.includes(0) || after?.bytes.includes(0))
    return `Binary file: ${before?.bytes.length ?? 0} bytes, then ${after?.bytes.length ?? 0}\n`;
  const [from, to] = [textOf(before), textOf(after)];
  if (from === to) {
    const isHidden = before && after && Buffer.compare(before.bytes, after.bytes) !== 0;
    return isHidden ? "Only line endings, the encoding or a masked secret differ\n" : "";
  }
  const options = { maxEditLength: MAX_EDITS, context: 3, headerOptions: OMIT_HEADERS };
  return (from && to && createPatch("", from, to, "", "", options)) || replacement(from, to);
}

function replacement(from: string, to: string): string {
  const linesOf = (text: string, sign: string) =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line.replace(/\n?$/, "\n"));
  const [removed, added] = [linesOf(from, "-"), linesOf(to, "+")];
  const range = ({ length }: string[]) => `${length ? 1 : 0},${length}`;
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.join("")}${added.join("")}`;
}

function textOf(file?: TreeFile): string {
  return maskSecrets(new TextDecoder().decode(file?.bytes).replaceAll("\r\n", "\n"));
}
