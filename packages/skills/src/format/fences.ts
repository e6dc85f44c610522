import { keyLineOf } from "./entries.ts";
import { knownKey } from "./keys.ts";
import { hasContent, indentOf, isBlank } from "./lines.ts";
import type { Report } from "./problem.ts";

/** A file split at the `---` lines (fences) around its frontmatter. */
export interface Sections {
  /** The lines between the fences. */
  lines: string[];
  /** The number, in the file, of the first of them. */
  firstLine: number;
  body: string;
}

const OPENING = /^\s*-{3,}[^\S\n]*(?:ya?ml[^\S\n]*|#[^\n]*)?(?:\n|$)/;
const CLOSING = /^(?:\s*-{3,}(?:\s+#.*|\s*)|\.\.\.\s*)$/;
const BLOCK_HEADER = /[:-]\s+[|>][-+\d]{0,2}(?:\s+#|\s*$)/;
const LATE_OPENING = /^ {0,3}-{3,}[ \t]*\n(?:name|description):/im;

/** Separates frontmatter from body. A file without frontmatter is all body. */
export function splitFrontmatter(text: string, report: Report): Sections {
  const preamble = text.slice(0, preambleLength(text));
  const opening = OPENING.exec(text.slice(preamble.length))?.[0];
  if (opening === undefined) return withoutFences(text, report);

  const start = preamble.length + opening.length;
  const firstLine = text.slice(0, start).split("\n").length;
  const { lines, closed, end } = linesUntilFence(text, start);
  const isFrontmatter = lines.some((line) => keyLineOf(line.trimStart()) || line.startsWith("{"));
  if (!isFrontmatter && lines.some(hasContent)) return { lines: [], firstLine: 1, body: trimBody(text) };
  if (preamble) {
    const message =
      "Text stands before the frontmatter, where other agents do not look past it. Move it below.";
    report("warning", "late-frontmatter", 1, message);
  }

  const before = preamble && `${preamble.trim()}\n\n`;
  const length = closed ? lengthBeforeProse(lines) : lengthOfFirstParagraph(lines);
  if (closed && length === lines.length) {
    return { lines, firstLine, body: trimBody(before + trimBody(text.slice(end))) };
  }
  const message = "The frontmatter has no closing ---, so it was read up to this line. Add --- above it.";
  report("warning", "unclosed-frontmatter", firstLine + length, message);
  const body = text.slice(start).split("\n").slice(length).join("\n");
  return { lines: lines.slice(0, length), firstLine, body: trimBody(before + body) };
}

/** A body without the empty lines around it. Its first line keeps its indentation. */
export function trimBody(body: string): string {
  return body.slice(body.lastIndexOf("\n", indentOf(body)) + 1).trimEnd();
}

/** The length of a licence comment or a title above the frontmatter. */
function preambleLength(text: string): number {
  if (OPENING.test(text)) return 0;
  const at = text.slice(0, 2000).search(LATE_OPENING);
  if (at < 0) return 0;
  const lines = text
    .slice(0, at)
    .replace(/<!--[\s\S]*?-->/g, "")
    .split("\n");
  return lines.some(hasContent) ? 0 : at;
}

/** Reads keys at the very top as frontmatter whose opening fence was forgotten. */
function withoutFences(text: string, report: Report): Sections {
  const first = keyLineOf(/^\s*(.*)/.exec(text)?.[1] ?? "")?.key;
  if (first !== "name" && first !== "description") return { lines: [], firstLine: 1, body: trimBody(text) };
  const message =
    "The frontmatter has no opening ---, so other agents do not see it. Add --- as the first line.";
  report("warning", "unopened-frontmatter", 1, message);
  return { ...splitFrontmatter(`---\n${text}`, () => {}), firstLine: 1 };
}

function linesUntilFence(text: string, start: number): { lines: string[]; closed: boolean; end: number } {
  const lines: string[] = [];
  // Inside a block of text, an indented `---` is a part of the text.
  let blockIndent = Number.POSITIVE_INFINITY;
  for (let at = start; at < text.length; ) {
    const lineEnd = text.indexOf("\n", at);
    const end = lineEnd < 0 ? text.length : lineEnd;
    const line = text.slice(at, end);
    at = end + 1;
    if (!isBlank(line) && indentOf(line) <= blockIndent) {
      if (CLOSING.test(line)) return { lines, closed: true, end: at };
      blockIndent = BLOCK_HEADER.test(line) ? indentOf(line) : Number.POSITIVE_INFINITY;
    }
    lines.push(line);
  }
  return { lines, closed: false, end: text.length };
}

/**
 * Where a heading followed by prose starts. If there is one, the `---` that was found is a rule in the body, not a
 * fence.
 */
function lengthBeforeProse(lines: readonly string[]): number {
  let heading: number | undefined;
  let sawKey = false;
  let takesItems = false;
  for (const [index, line] of lines.entries()) {
    const { key, head } = keyLineOf(line) ?? {};
    if (head !== undefined) takesItems = head === "" || head.startsWith("#");
    const isProse = key === undefined && (line.startsWith("-") ? !takesItems : /^[^\s#\]}]/.test(line));
    if (key !== undefined && knownKey(key)) {
      heading = undefined;
      sawKey = true;
    } else if (sawKey && /^#{1,6} /.test(line)) heading ??= index;
    else if (heading !== undefined && isProse) {
      const more = lines.slice(index).some((later) => /^(?:name|description):/.test(later));
      return more ? lines.length : heading;
    }
  }
  return lines.length;
}

function lengthOfFirstParagraph(lines: readonly string[]): number {
  const first = lines.findIndex(hasContent);
  const end = lines.findIndex((line, index) => {
    if (index <= first || !/^\S/.test(line)) return false;
    const isKey = knownKey(keyLineOf(line)?.key ?? "") !== undefined;
    return /^(?:#{1,6} |[-–—]+\s*$)/.test(line) || (isBlank(lines[index - 1] ?? "") && !isKey);
  });
  return end < 0 ? lines.length : end;
}
