import { diffArrays } from "diff";

const BOM = "\uFEFF";
const LINE_END = /\r\n?|\n/g;

/** A file's text as a text field holds it. */
export function asTyped(saved: string): string {
  return saved.replace(/^\uFEFF/, "").replace(LINE_END, "\n");
}

/** Gives typed text the byte order mark of the file that it replaces, and each line the end that it had there. */
export function asSaved(typed: string, before: string): string {
  const ends = before.match(LINE_END) ?? [];
  const lines = typed.split("\n");
  const origins = new Set(ends).size > 1 ? originsOf(lines, asTyped(before).split("\n")) : [];
  const ended = lines.map((line, index) =>
    index === lines.length - 1 ? line : line + (ends[origins[index] ?? 0] ?? ends.at(-1) ?? "\n"),
  );
  // A lone CR before a blank line's LF would read as one line end.
  const apart = ended.map((line, index) =>
    line === "\n" && ended[index - 1]?.endsWith("\r") ? "\r\n" : line,
  );
  return (before.startsWith(BOM) ? BOM : "") + apart.join("");
}

/** For each line, the index of the old line that it is, replaces or follows. */
function originsOf(lines: string[], old: string[]): number[] {
  let [next, replaced] = [0, 0];
  return diffArrays(old, lines).flatMap(({ added, removed, value }) => {
    const first = added ? next - replaced : next;
    if (!added) next += value.length;
    replaced = removed ? value.length : 0;
    return removed ? [] : value.map((_, offset) => Math.max(0, Math.min(first + offset, next - 1)));
  });
}
