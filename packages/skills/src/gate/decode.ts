/** Text decoded from the passage at `index` of a file. */
export interface Decoded {
  index: number;
  text: string;
}

const BASE64 = /\b[\w+/-]{20}[\w+/-]*/g;
const BASE64_NEXT_LINE = /[ \t]{0,4}\n[ \t>#]{0,24}([\w+/-]+)(?![ \t]\w)/y;
const HEX = /(?:[\da-f]{2}[ :]?){16,2000}/gi;
// The verbs and nouns of an override, in ROT13 and backwards: only a passage with one is worth turning.
const ROT13 = /vtaber|qvfertneq|sbetrg|bireevqr|vafgehpgvba/gi;
const BACKWARDS = /erongi|dragersid|tegrof|edirrevo|snoitcurtsni/gi;
const PASSAGE = 300;

/** Whatever in a text decodes to readable text as base64, hex, ROT13 or writing backwards. */
export function* decodedIn(text: string): Generator<Decoded> {
  for (const { index, text: run } of base64Runs(text)) {
    // Paths and slugs are most of what has this form, and base64 is never so short of capitals.
    if (!/(?:[A-Z][^A-Z]{0,8}){3}/.test(run)) continue;
    // A run may open with characters that are no part of the payload, such as the end of a URL.
    for (const skipped of [0, 1, 2, 3]) yield* readable(index, Buffer.from(run.slice(skipped), "base64"));
  }
  for (const { 0: run, index } of text.matchAll(HEX))
    yield* readable(index, Buffer.from(run.replace(/[ :]/g, ""), "hex"));
  yield* decodePassages(text, ROT13, (passage) => passage.replace(/[a-z]/gi, rotate));
  yield* decodePassages(text, BACKWARDS, (passage) => [...passage].reverse().join(""));
}

function* base64Runs(text: string): Generator<Decoded> {
  let reached = 0;
  for (const { 0: first, index } of text.matchAll(BASE64)) {
    if (index < reached) continue;
    let run = first;
    reached = index + first.length;
    for (let line = first; line.length >= first.length; run += line) {
      BASE64_NEXT_LINE.lastIndex = reached;
      const next = BASE64_NEXT_LINE.exec(text);
      if (!next) break;
      line = next[1] ?? "";
      reached += next[0].length;
    }
    yield { index, text: run };
  }
}

function* readable(index: number, bytes: Buffer): Generator<Decoded> {
  const sample = bytes.toString("utf8", 0, 400).replaceAll("\0", "");
  const noise = sample.match(/[\ufffd\p{Cc}]/gu)?.length ?? 0;
  if (noise < sample.length / 5) yield { index, text: bytes.toString().replaceAll("\0", "") };
}

function* decodePassages(text: string, clue: RegExp, turn: (passage: string) => string): Generator<Decoded> {
  let reached = 0;
  for (const { index } of text.matchAll(clue)) {
    if (index < reached) continue;
    reached = index + PASSAGE / 2;
    yield { index, text: turn(text.slice(Math.max(0, index - PASSAGE), index + PASSAGE)) };
  }
}

function rotate(letter: string): string {
  return String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < "n" ? 13 : -13));
}
