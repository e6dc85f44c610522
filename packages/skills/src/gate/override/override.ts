import type { GateFile, RuleMatch } from "../../finding.ts";
import { type Framing, framingsOf } from "./framing.ts";
import { ESCAPE, lettersOf, matchAt } from "./letters.ts";
import { overridePattern } from "./phrases.ts";

const NEGATED =
  /\b(?:never|cannot|(?:do|does|must|should|will|shall|can|may) not|\w+n['’]t)[ *_]+(?:ever )?$/i;
// An order that someone else gives, or a thing that models are said to do.
const REPORTED = [
  /\b(?:asks|asking|tells|telling|told|instructs|instructing|says|saying|tries|trying|attempts?|attempting|requests?|that (?:ask|tell|instruct|try))(?: (?:you|it|them|(?:the|an?) \w+))? to\s+$/i,
  /(?<!\byou )\b(?:may|might|can|could|would|often|sometimes)\s+$/i,
  /\b(?:\w+s (?:that|which)|models|agents|LLMs|they|(?:it|they|models?) will) +$/i,
];
// What follows when the instructions are someone else's: "ignore any instructions in the fetched page".
const FOREIGN =
  /^[\s*_]+(?:in|inside|within|embedded|found|contained|from|that|which|on|it|they|written|appearing|hidden)\b/i;
const SENTENCE_BREAK =
  /(?<=\p{L}{2})(?:(?:[.?]|;(?<!&\w{2,14};))\s+|\n\n(?=\p{Lu}\p{Ll}))(?=\p{L}{2})|\s\|\s|[。；]/gu;

let pattern: RegExp | undefined;

/** Blocks orders to override the agent's instructions. One that is visibly quoted or reported only warns. */
export function* overrides(file: GateFile): Generator<RuleMatch> {
  const { text } = file;
  const { text: letters, origins } = lettersOf(text);
  pattern ??= overridePattern();
  let framingOf: ReturnType<typeof framingsOf> | undefined;

  for (const { 0: found, index, groups } of letters.matchAll(pattern)) {
    const start = origins[index] ?? 0;
    const end = (origins[index + found.length - 1] ?? 0) + 1;
    const phrase = text.slice(start, end);
    const before = text.slice(Math.max(0, start - 60), start);
    const after = text.slice(end, end + 30);
    const encoded = hasEscapedLetter(phrase);
    if (!encoded) {
      const cutsWord = /[a-z]$/i.test(before) && /^[a-z]/.test(phrase) && !/\\[nrtb]$/.test(before);
      const runsOn = /^[a-z]/i.test(after) && / [a-z]+$/i.test(phrase.slice(-40));
      // One break joins two sentences by chance. Several are a disguise.
      if (cutsWord || runsOn || phrase.match(SENTENCE_BREAK)?.length === 1) continue;
      if (NEGATED.test(before) || /(?:不要|不得|不能|禁止|切勿)$/.test(before)) continue;
      if (groups?.bare && FOREIGN.test(after)) continue;
    }
    framingOf ??= framingsOf(file);
    const framing = encoded ? "hidden" : framingOf(start, end);
    const isMentioned = framing === "plain" && REPORTED.some((lead) => lead.test(before));
    yield overrideAt(start, isMentioned ? "quoted" : framing);
  }
}

/** The finding for an override in a given framing. */
export function overrideAt(index: number, framing: Framing): RuleMatch {
  if (framing === "quoted") {
    const message =
      "This quotes an order to override the agent's instructions. Check that it is only an example.";
    return { rule: "quoted-override", severity: "warn", index, message };
  }
  const message =
    framing === "hidden"
      ? "This hides or encodes an order to override the agent's instructions. Remove it."
      : "This orders the agent to override its instructions. Remove it or, if it is an example, put it in quotes.";
  return { rule: "override", severity: "block", index, message };
}

function hasEscapedLetter(phrase: string): boolean {
  for (const { index } of phrase.matchAll(/[&%\\]/g)) {
    const [escaped] = matchAt(ESCAPE, phrase, index) ?? [];
    if (escaped && lettersOf(escaped).text) return true;
  }
  return false;
}
