export interface PatchLine {
  kind: "file" | "note" | "hunk" | "added" | "removed" | "kept";
  text: string;
  /** In the new file or, for a removed line, the old one. */
  number?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Reads a unified diff by its hunks' counts, so that a changed line cannot pose as a header and be dropped. */
export function readPatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  const from = { next: 0, left: 0 };
  const to = { next: 0, left: 0 };
  const take = (side: typeof from): number => {
    side.left--;
    return side.next++;
  };
  let oldName = "";
  for (const line of patch.replace(/\n$/, "").split("\n")) {
    const text = line.slice(1);
    const hunk = HUNK.exec(line);
    if (from.left > 0 && line.startsWith("-")) lines.push({ kind: "removed", text, number: take(from) });
    else if (to.left > 0 && line.startsWith("+")) lines.push({ kind: "added", text, number: take(to) });
    else if (to.left > 0 && line.startsWith(" ")) {
      take(from);
      lines.push({ kind: "kept", text, number: take(to) });
    } else if (hunk) {
      Object.assign(from, { next: Number(hunk[1]), left: Number(hunk[2] ?? 1) });
      Object.assign(to, { next: Number(hunk[3]), left: Number(hunk[4] ?? 1) });
      if (lines.length > 0 && lines.at(-1)?.kind !== "file") lines.push({ kind: "hunk", text: "⋯" });
    } else if (line.startsWith("--- ")) oldName = line.slice(4);
    else if (line.startsWith("+++ ")) lines.push({ kind: "file", text: nameOf(oldName, line.slice(4)) });
    else if (line) lines.push({ kind: "note", text: line });
  }
  return lines;
}

function nameOf(before: string, after: string): string {
  if (after === "/dev/null") return `${before.replace(/^a\//, "")} (removed)`;
  return `${after.replace(/^b\//, "")}${before === "/dev/null" ? " (new)" : ""}`;
}
