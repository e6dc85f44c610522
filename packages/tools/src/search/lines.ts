import { MetierError, messageOf } from "@metier/core";
import { readBytes } from "../files/contents.ts";
import { clipEnd, counted, linesOf } from "../files/text.ts";
import type { FileAccess } from "../workspace/file-access.ts";
import { asTyped, lookalikesIn } from "../workspace/lookalikes.ts";
import { filesIn, type Scope } from "./files.ts";
import { runSearch, type SearchSteps } from "./run-search.ts";

const LINE_WIDTH = 300;
const LEAD = 100;
// More than a search reports, so that it still knows when there are more.
const MAX_MATCHES = 1_000;

interface Match {
  column: number;
  /** Set if the line matches only as it looks. */
  note?: string;
}

interface Query extends Scope {
  pattern: string;
  ignore_case?: boolean;
  context?: number;
}

/** Matching lines as `file:line:text`, and the lines around them as `file-line-text`. */
export async function searchLines(
  fileAccess: FileAccess,
  query: Query,
  signal: AbortSignal,
): Promise<string> {
  const pattern = compile(query);
  const unread: string[] = [];
  let binaries = 0;
  function* steps(): SearchSteps {
    for (const file of filesIn(fileAccess, query)) {
      yield;
      if (!file) continue;
      let bytes: Buffer | undefined;
      try {
        bytes = readBytes(file);
      } catch {
        unread.push(file.shown);
      }
      if (bytes?.includes(0)) binaries++;
      else if (bytes) {
        const lines = linesOf(bytes);
        for (const line of excerpts(lines, matchesIn(lines, pattern), query.context ?? 0))
          yield file.shown + line;
      }
    }
  }
  const skipped = () => (binaries ? ` Skipped ${counted(binaries, "binary or UTF-16 file")}.` : "");
  const found = await runSearch(steps(), signal, () => `No matches.${skipped()}`);
  if (unread.length === 0) return found;
  return `${found}\n\n[${counted(unread.length, "file")} over 16 MiB or unreadable, not searched: ${unread.slice(0, 5).join(", ")}]`;
}

function compile({ pattern, ignore_case }: Query): RegExp {
  // Models often write the inline flag of other dialects.
  const source = pattern.replace(/^\(\?i\)/, "");
  const flags = (ignore_case || source !== pattern ? "i" : "") + (/\\[pPu]\{/.test(source) ? "u" : "");
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new MetierError(
      "bad-pattern",
      `${messageOf(error)}. Put \\ before ( [ { * + ? to match one as text.`,
    );
  }
}

/** The first match of each line. */
function matchesIn(lines: string[], pattern: RegExp): Map<number, Match> {
  const matches = new Map<number, Match>();
  for (const [index, line] of lines.entries()) {
    const match = matchIn(line, pattern);
    if (match && matches.set(index, match).size === MAX_MATCHES) break;
  }
  return matches;
}

function matchIn(line: string, pattern: RegExp): Match | undefined {
  const column = line.search(pattern);
  if (column >= 0) return { column };
  const typed = asTyped(line);
  const near = typed === line ? -1 : typed.search(pattern);
  return near < 0 ? undefined : { column: near, note: ` [by look-alike: ${lookalikesIn(line)}]` };
}

function* excerpts(lines: string[], matches: Map<number, Match>, context: number): Generator<string> {
  let next = 0;
  for (const match of matches.keys()) {
    const end = Math.min(match + context + 1, lines.length);
    for (next = Math.max(next, match - context); next < end; next++) {
      const mark = matches.has(next) ? ":" : "-";
      const { column = 0, note = "" } = matches.get(next) ?? {};
      yield `${mark}${next + 1}${mark}${around(lines[next] ?? "", column)}${note}`;
    }
  }
}

function around(line: string, column: number): string {
  if (line.length <= LINE_WIDTH || column <= LEAD) return clipEnd(line, LINE_WIDTH);
  return `…${clipEnd(line.slice(column - LEAD).replace(/^[\udc00-\udfff]/, ""), LINE_WIDTH)}`;
}
