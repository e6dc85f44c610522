import type { Preview, SessionEvent } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { renderDiff } from "../terminal/preview.ts";
import { oneLine, plain, plural } from "../terminal/text.ts";
import type { Entry } from "./entries.ts";

type Outcome = Omit<Extract<SessionEvent, { type: "tool-end" }>, "type" | "id">;

const OUTPUT_LINES = 3;
const DIFF_LINES = 10;

/** A finished tool call: one line, and a glimpse of a failure, a command's output or a change. */
export function callStep(preview: Preview, { name, result, denied }: Outcome): Entry {
  const summary = plain(oneLine(preview.summary));
  const output = plain(result.content)
    .split("\n")
    .filter((line) => line.trim());
  const diff = preview.blocks?.find(({ kind }) => kind === "diff");
  let detail: string[] = [];
  if (name === "bash" && !denied) detail = last(output, OUTPUT_LINES).map(color.dim);
  else if (result.isError || name === "ask_user") detail = first(output, OUTPUT_LINES).map(color.dim);
  else if (diff) detail = first(changedLines(diff.text), DIFF_LINES).map((line) => renderDiff(line));
  const mark = result.isError ? color.red("✗") : color.green("✓");
  return { kind: "step", mark, text: [summary, ...detail].join("\n") };
}

/** An entry of a sub-agent's, under its title. */
export function bySubagent(title: string, entry: Entry): Entry {
  return { ...entry, text: color.dim(`${plain(title)} › `) + entry.text };
}

/** A change to what the model has in its context: a skill loaded, or a compaction. */
export function contextStep(text: string): Entry {
  return { kind: "note", mark: color.magenta("◆"), text: plain(text) };
}

function changedLines(diff: string): string[] {
  const lines = plain(diff).split("\n");
  return lines
    .slice(lines.findIndex((line) => line.startsWith("@@")) + 1)
    .filter((line) => /^[+-]/.test(line));
}

function first(lines: string[], most: number): string[] {
  if (lines.length <= most + 1) return lines;
  return [...lines.slice(0, most), `… ${plural(lines.length - most, "more line")}`];
}

function last(lines: string[], most: number): string[] {
  if (lines.length <= most + 1) return lines;
  return [`… ${plural(lines.length - most, "earlier line")} (/output)`, ...lines.slice(-most)];
}
