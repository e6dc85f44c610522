import { type Entry, keyLineOf } from "./entries.ts";
import { PROSE_KEYS } from "./keys.ts";
import { dedent, fold, hasContent, isBlank, isComment, opensBlock } from "./lines.ts";
import { quote, type Report } from "./problem.ts";
import { isPlain, simpleBlock, simpleList, simpleScalar, unwrap } from "./scalars.ts";
import { isRecord, strictValue } from "./yaml.ts";

// Each level copies its lines, so deeper maps go to the YAML parser in one piece.
const MAX_DEPTH = 4;

/** An entry's value: parsed as YAML if that loses nothing, else the text as written. */
export function readValue(entry: Entry, report: Report, depth = 0): unknown {
  if (depth === 0 && PROSE_KEYS.has(entry.key)) return proseOf(entry, report);
  const simple = entry.rest.some(hasContent) || opensBlock(entry.head) ? undefined : oneLine(entry.head);
  if (simple !== undefined) return simple;
  if (entry.head === "" && depth < MAX_DEPTH) {
    const children = childrenOf(entry);
    if (children) return Object.fromEntries(children.map((it) => [it.key, readValue(it, report, depth + 1)]));
    const items = itemsOf(entry)?.map(simpleScalar);
    if (items && !items.includes(undefined)) return items;
  }
  const strict = isCutSentence(entry) ? undefined : strictly(entry);
  if (strict !== undefined) return strict;
  noteRepair(entry, report);
  return itemsOf(entry)?.map(unwrap) ?? asWritten(entry);
}

function oneLine(text: string): unknown {
  return text.startsWith("[") ? simpleList(text) : simpleScalar(text);
}

function proseOf(entry: Entry, report: Report): string | null {
  const text = fold(contentOf(entry));
  if (isPlain(text)) return simpleScalar(text) === null ? null : text;
  const simple = entry.rest.every(isBlank) ? simpleScalar(text) : simpleBlock(entry.head, entry.rest);
  if (typeof simple === "string") return simple;

  const isMarkedText = opensBlock(entry.head) || /^(?:["']|!!str )/.test(text);
  const goesOn = /^(?:"[^"\\]*"|'[^']*')\s+#\S/.test(text);
  const strict = isMarkedText && !goesOn ? strictly(entry) : undefined;
  if (typeof strict === "string") return strict;
  // `[file]` is how hints are written everywhere.
  if (entry.key !== "argument-hint" || !/^\[[^[\]]*\]$/.test(text)) noteRepair(entry, report);
  return asWritten(entry);
}

function contentOf({ head, rest }: Entry): string[] {
  return [head, ...rest].filter((line) => !isComment(line));
}

function strictly({ head, rest, line }: Entry): unknown {
  const parsed = strictValue(`value: ${head}\n${rest.join("\n")}\n`, line);
  return isRecord(parsed) ? parsed.value : undefined;
}

function asWritten(entry: Entry): string {
  if (!opensBlock(entry.head)) return unwrap(fold(contentOf(entry)));
  const lines = entry.rest.filter((line) => !line.startsWith("#"));
  return entry.head.startsWith(">") ? fold(lines) : dedent(lines).join("\n").trim();
}

/** Whether YAML would take the end of `see ticket #42` for a comment. */
function isCutSentence({ key, head, rest }: Entry): boolean {
  if (/^#[^\s#]/.test(head)) return !rest.some(hasContent);
  const at = head.search(/\s#/);
  if (at < 0 || key === "name") return false;
  const before = head.slice(0, at).trim();
  const after = head.slice(at + 2);
  return isPlain(before) && (/^\d/.test(after) || (/^\S/.test(after) && before.includes(" ")));
}

/** The entries of a nested map, if that is what the lines below plainly are. */
function childrenOf(entry: Entry): Entry[] | undefined {
  const children: Entry[] = [];
  for (const [index, text] of dedent(entry.rest).entries()) {
    const start = keyLineOf(text);
    const current = children.at(-1);
    if (start) children.push({ line: entry.line + index + 1, rest: [], ...start });
    else if (!hasContent(text) || (current && /^\s|^- /.test(text))) current?.rest.push(text);
    else return undefined;
  }
  return children.length > 0 ? children : undefined;
}

/** The items of a list that has one line for each. */
function itemsOf({ head, rest }: Entry): string[] | undefined {
  const lines = dedent(rest).filter(hasContent);
  if (head !== "" || lines.length === 0 || !lines.every((line) => /^[-*]\s/.test(line))) return undefined;
  return lines.map((line) => line.slice(2).trim());
}

function noteRepair(entry: Entry, report: Report): void {
  const key = quote(entry.key);
  if (!opensBlock(entry.head) && /(?:^|\s)#/.test(fold(contentOf(entry)))) {
    const message = `The # in ${key} was read as text, but other agents cut the value there. Put the value in quotes, or the comment on a line of its own.`;
    report("warning", "hash-in-value", entry.line, message);
  } else {
    const message = `${key} is not valid YAML for this field, and was read as written. Put the value in quotes, so that other agents read it too.`;
    report("info", "loose-yaml", entry.line, message);
  }
}
