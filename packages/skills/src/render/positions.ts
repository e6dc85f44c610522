import { markdownLines } from "../format/markdown.ts";

const NUMBERED = /\$(\d+)(?!\w|[.,]\d)/g;
const AMOUNT = /\$\d(?:\d|[.,]\d|[kmb]\b)/gi;
const PRICE_AFTER =
  /^(?:[-–—]\$?\d|\+|\/(?:day|week|mo|month|yr|year|hr|hour|min|user|seat|[kmg]w?[bh]?)\b| (?:per|million|billion|USD|an? (?:day|week|month|year))\b)/i;
const PRICE_BEFORE = /(?:\b(?:costs?|pays?|paid|priced? (?:is|at|of)|price:|worth)\W{0,3} |\d[-–—])$/i;
const MONEY_WORD = /\b(?:cost|pric|pay|paid|fees?\b|spend|budget|charge|cheap|dollar|cents?\b|free\b)/i;
/** Programs with a `$1` of their own. */
const OWN_NUMBERS = /\b(?:awk|perl|sed)\b[^|]*$|\b(?:where|values|select)\b.*[=(,] ?$/i;
const SHELL_FENCE = /^\s*[`~]+\s*(?:(?:ba|z)?sh|shell|console|text)?\s*$/;
const SCRIPT_LINE = /^\s*(?:#!|function |[\w-]+ ?\(\) ?\{|(?:if|case|while) )/;
const NEAR = 120;
const FEW_PRICES = 2;

interface Numbered {
  offset: number;
  number: number;
  /** `doubtful` may well be a price or a script's own argument, and counts only in a skill that declares arguments. */
  kind: "argument" | "doubtful" | "text";
}

/** The offsets in a body at which `$0`, `$1`… stand for the user's arguments, and not for prices or a program's own. */
export function argumentOffsets(body: string, isDeclared: boolean): Map<number, number> {
  const found = [...numberedIn(body)];
  const meant = found.filter(({ kind }) => kind === "argument" || (isDeclared && kind === "doubtful"));
  const prices = body.match(AMOUNT)?.length ?? 0;
  const isPlain = meant.some(({ number }) => number <= 1) && prices <= FEW_PRICES;
  return new Map(isDeclared || isPlain ? meant.map(({ offset, number }) => [offset, number]) : []);
}

function* numberedIn(body: string): Generator<Numbered> {
  let [wasCode, inScript] = [false, false];
  for (const { text, offset, isCode } of markdownLines(body)) {
    inScript = isCode && (wasCode ? inScript || SCRIPT_LINE.test(text) : !SHELL_FENCE.test(text));
    wasCode = isCode;
    for (const { 0: whole, 1: digits, index } of text.matchAll(NUMBERED)) {
      const end = index + whole.length;
      const kind = kindOf(text.slice(Math.max(0, index - NEAR), index), text.slice(end, end + NEAR), isCode);
      const isDoubtful = kind === "argument" && (inScript || whole.length > 2);
      yield { offset: offset + index, number: Number(digits), kind: isDoubtful ? "doubtful" : kind };
    }
  }
}

function kindOf(before: string, after: string, isCode: boolean): Numbered["kind"] {
  if (PRICE_AFTER.test(after) || PRICE_BEFORE.test(before) || /\bawk\b[^|]*$/.test(before)) return "text";
  const sentence = `${before.split(/[.!?] /).at(-1)} ${after.split(/[.!?] /)[0]}`;
  const isOfMoney = MONEY_WORD.test(sentence) || sentence.search(AMOUNT) >= 0;
  const isCell = /^\s*\|/.test(before) && /\|\s*$/.test(before);
  const isQuotedCode = isCode || before.split("`").length % 2 === 0;
  return isOfMoney || isCell || (isQuotedCode && (OWN_NUMBERS.test(before) || after.startsWith(", $")))
    ? "doubtful"
    : "argument";
}
