import { knownKey, PROSE_KEYS, TYPED_KEYS } from "./keys.ts";
import { hasContent, isBlank, opensBlock } from "./lines.ts";
import { quote, type Report } from "./problem.ts";

/** One key of the frontmatter with its lines, so that a fault in one value cannot spoil another. */
export interface Entry {
  key: string;
  /** What follows the colon. */
  head: string;
  /** The lines below. */
  rest: string[];
  line: number;
}

const KEY = /^(?:"([^"\\]*)"|'([^']*)'|([\p{L}\p{N}_$@/.][^\s:]*(?: [^\s:#]+){0,3}))\s*:(?:\s|$)/u;
const TIGHT_KEY = /^([\w-]+)\s*[:：]/;
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7})(?: |$)/;

/** The key that an unindented line sets, and the rest of that line. */
export function keyLineOf(line: string): { key: string; head: string } | undefined {
  const tight = TIGHT_KEY.exec(line);
  const match = tight && knownKey(tight[1] ?? "") === tight[1]?.toLowerCase() ? tight : KEY.exec(line);
  if (!match) return undefined;
  return { key: match[1] ?? match[2] ?? match[3] ?? "", head: line.slice(match[0].length).trim() };
}

/** Groups the frontmatter's lines by key, and mends their indentation. */
export function entriesOf(lines: readonly string[], firstLine: number, report: Report): Entry[] {
  const entries: Entry[] = [];
  for (const [index, text] of lines.entries()) {
    const line = firstLine + index;
    const current = entries.at(-1);
    const start = startOf(text, current);
    if (start) {
      if (current && !knownKey(start.key) && readsAsProse(current, start.key)) {
        const message = `${quote(text)} was read as a key of its own. If it is more of ${quote(current.key)}, indent it.`;
        report("warning", "unindented-line", line, message);
      }
      entries.push({ line, rest: [], ...start });
    } else if (!hasContent(text) || (current && /^\s|^-(?:\s|$)|^[\]}]\s*$/.test(text))) {
      current?.rest.push(text.replace(/^[\t\u00a0\u3000]+/, (indent) => "  ".repeat(indent.length)));
    } else if (current && canWrap(current) && !CONFLICT_MARKER.test(text)) {
      const message = `${quote(text)} is not indented, and was read as more of ${quote(current.key)}. Indent it, or other agents may misread the skill.`;
      report("warning", "unindented-line", line, message);
      current.rest.push(`  ${text}`);
    } else if (!text.startsWith("#")) {
      const message = `${quote(text)} belongs to no key, and was left out. Write it as "key: value", or move it below the frontmatter.`;
      report("warning", "stray-line", line, message);
    }
  }
  return entries;
}

function startOf(text: string, current: Entry | undefined): { key: string; head: string } | undefined {
  if (isBlank(text)) return undefined;
  const start = keyLineOf(text.trimStart());
  if (!start || !current) return start;
  const isKnown = knownKey(start.key) !== undefined;
  if (/^\s/.test(text)) return isKnown && endsOnItsLine(current, start.key) ? start : undefined;
  return isKnown || !continuesSentence(current, start.key, text) ? start : undefined;
}

/** Whether this entry's value ends on its own line, so that an indented `key:` below it is indented by mistake. */
function endsOnItsLine({ key, head }: Entry, next: string): boolean {
  if (head === "" || /^[|>{[&!#]/.test(head) || isOpenQuote(head)) return false;
  return !PROSE_KEYS.has(knownKey(key) ?? key) || /^name$|-/.test(next);
}

/** Tells a wrapped `Use when: x` from a key such as `Last Updated: x`. */
function continuesSentence(current: Entry, key: string, text: string): boolean {
  if (!PROSE_KEYS.has(knownKey(current.key) ?? current.key)) return false;
  const mark = current.head.charAt(0);
  if (isOpenQuote(current.head) && text.indexOf(mark) === text.trimEnd().length - 1) return true;
  const isClosed = /^(["']).*\1$/.test(current.head) || (opensBlock(current.head) && current.rest.length > 0);
  return !isClosed && !/^["']/.test(text) && readsAsProse(current, key);
}

function readsAsProse(above: Entry, key: string): boolean {
  return PROSE_KEYS.has(knownKey(above.key) ?? above.key) && /[,;.] | \p{Ll}/u.test(key);
}

function isOpenQuote(head: string): boolean {
  return /^["']/.test(head) && !head.includes(head.charAt(0), 1);
}

function canWrap({ key, head }: Entry): boolean {
  const known = knownKey(key) ?? key;
  if (PROSE_KEYS.has(known) || head.endsWith(",")) return true;
  return TYPED_KEYS.has(known) ? head === "" : head !== "";
}
