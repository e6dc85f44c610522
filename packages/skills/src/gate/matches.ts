import type { Finding, RuleMatch } from "../finding.ts";
import { lastAtOrBefore, lineStarts } from "./lines.ts";

/** The most findings that are reported for one rule in one file. */
export const LINES_PER_RULE = 20;

/** Gathers the rules' matches in one file into findings, one for each rule and line. */
export class Matches {
  readonly #file: string;
  readonly #text: string;
  readonly #byRule = new Map<string, Map<number, RuleMatch>>();
  #starts: number[] | undefined;
  #holdsSecret = false;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
  }

  add(match: RuleMatch): void {
    this.#holdsSecret ||= match.secret === true;
    this.#starts ??= lineStarts(this.#text);
    const line = lastAtOrBefore(this.#starts, match.index) + 1;
    const key = `${match.rule} ${match.severity}`;
    const byLine = this.#byRule.get(key) ?? new Map<number, RuleMatch>();
    if (!byLine.has(line) && byLine.size < LINES_PER_RULE) this.#byRule.set(key, byLine.set(line, match));
  }

  toFindings(): Finding[] {
    const located = [...this.#byRule.values()].flatMap((byLine) => [...byLine]).sort(([a], [b]) => a - b);
    return located.map(([line, { rule, severity, message, index }]) => {
      const finding = { rule, severity, file: this.#file, line, message, acceptable: true };
      const start = Math.max(this.#starts?.[line - 1] ?? 0, index - 40);
      return this.#holdsSecret ? finding : { ...finding, excerpt: excerptAt(this.#text, start) };
    });
  }
}

function excerptAt(text: string, start: number): string {
  const [line = ""] = text.slice(start, start + 160).split("\n", 1);
  return line
    .trim()
    .replaceAll("\t", " ")
    .replace(/[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}]+/gu, "\ufffd");
}
