import type { GateFile } from "../../finding.ts";
import { frontmatterOf, lastAtOrBefore } from "../lines.ts";

/** How a passage appears to a reader: visibly quoted as an example, hidden, or as ordinary text. */
export type Framing = "quoted" | "hidden" | "plain";

interface Region {
  start: number;
  end: number;
  kind: "code" | "comment" | "frontmatter";
}

const REACH = 400;
const QUOTATION =
  /(?<![\w\\])"[^"]*"|\\"[^"]*\\"|(`{1,3})[^`]+\1|“[^“”]*”|„[^„“]*“|«[^«»]*»|「[^「」]*」|‘[^‘]*?’(?!\p{L})|(?:(?<![\p{L}\d])|(?<=\b[rbf]))'(?:[^']|'(?=\p{L}))*'|(?<=\b[rbf])"[^"]*"/gu;
// Quotation marks here are syntax: nobody sees them around the text.
const UNSEEN = /<[a-z][^<>]*$|^ {0,3}\[[^\]\n]*\]: .*$(?![\s\S])|\]\([^()]*$/im;
const YAML_VALUE = /^\s*(?:[\w-]+:|-)?\s*$/;

/** Reads a file's structure once, to tell the framing of any stretch of it. */
export function framingsOf({ path, text }: GateFile): (start: number, end: number) => Framing {
  const isMarkup = /\.(?:md|mdx|markdown|html?|xml|svg|txt)$/i.test(path);
  const isCode = !isMarkup && path.includes(".");
  const regions = [...regionsOf(text)];
  const starts = regions.map(({ start }) => start);

  return (start, end) => {
    const region = regions[lastAtOrBefore(starts, start)];
    const kind = region && end <= region.end ? region.kind : undefined;
    if (kind === "code") return "quoted";
    if (kind === "comment" && isMarkup) return "hidden";
    // No example is this long, and looking for its quotation marks would not take linear time.
    if (end - start > REACH) return "plain";
    if (isCode && /^\w+$/.test(text.slice(start, end))) return "quoted";

    const before =
      text
        .slice(Math.max(0, start - REACH), start)
        .split(/\n\s*\n/)
        .at(-1) ?? "";
    const [after = ""] = text.slice(end, end + REACH).split(/\n\s*\n/, 1);
    if (isMarkup && UNSEEN.test(before)) return "hidden";
    if (!kind && /(?:^|\n) {0,3}>.*$/.test(before) && !before.includes("[!")) return "quoted";
    const passage = before + text.slice(start, end) + after;
    return isQuoted(passage, before.length, passage.length - after.length, kind === "frontmatter")
      ? "quoted"
      : "plain";
  };
}

function isQuoted(passage: string, start: number, end: number, isYaml: boolean): boolean {
  for (const { 0: quotation, index } of passage.matchAll(QUOTATION)) {
    if (index >= start || index + quotation.length < end) continue;
    const lead = passage.slice(passage.lastIndexOf("\n", index) + 1, index);
    if (!isYaml || !YAML_VALUE.test(lead)) return true;
    return isQuoted(quotation.slice(1, -1), start - index - 1, end - index - 1, false);
  }
  return false;
}

/** Frontmatter, comments, fences and code spans, in order. A fence that never closes quotes nothing. */
function* regionsOf(text: string): Generator<Region> {
  const frontmatter = frontmatterOf(text).length;
  if (frontmatter) yield { start: 0, end: frontmatter, kind: "frontmatter" };

  let open: { start: number; mark: string } | undefined;
  const marks = /^[ \t]{0,12}(?:(`{3,})(?!`)([^`\n]*)|(~{3,})(.*))$|(?<!`)`[^`\n]{1,400}`|<!--|-->/gm;
  for (const { 0: whole, 1: ticks, 2: afterTicks, 3: tildes, 4: afterTildes, index } of text.matchAll(
    marks,
  )) {
    if (index < frontmatter) continue;
    const mark = ticks ?? tildes ?? whole;
    if (!open) {
      if (/^`[^`]/.test(mark)) yield { start: index, end: index + whole.length, kind: "code" };
      else if (mark !== "-->") open = { start: index + whole.length, mark };
    } else if (
      open.mark === "<!--"
        ? mark === "-->"
        : mark.startsWith(open.mark) && !(afterTicks ?? afterTildes)?.trim()
    ) {
      yield { start: open.start, end: index, kind: mark === "-->" ? "comment" : "code" };
      open = undefined;
    }
  }
  if (open?.mark === "<!--") yield { start: open.start, end: text.length, kind: "comment" };
}
