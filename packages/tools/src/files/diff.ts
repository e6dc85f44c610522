import { type StructuredPatchHunk, structuredPatch } from "diff";
import { plain } from "./text.ts";

// Past this many changed lines the shortest diff takes too long to find.
const MAX_EDIT_LENGTH = 2_000;

/** A file's change in unified form, and its lines added and removed. A new file has no `before`, a deleted one no `after`. */
export function diffOf(
  name: string,
  before: string | undefined,
  after: string | undefined,
): { text: string; tally: string } {
  const [old, next] = [plain(before ?? ""), plain(after ?? "")];
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const hunks = structuredPatch(name, name, old, next, "", "", options)?.hunks ?? [wholeHunk(old, next)];
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const lines = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return {
    text: [
      `--- ${before === undefined ? "/dev/null" : name}`,
      `+++ ${after === undefined ? "/dev/null" : name}`,
      ...lines,
    ].join("\n"),
    tally: `+${count("+")} -${count("-")}`,
  };
}

function wholeHunk(before: string, after: string): StructuredPatchHunk {
  const marked = (sign: string, text: string) =>
    text
      ? text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => sign + line)
      : [];
  const [removed, added] = [marked("-", before), marked("+", after)];
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}
