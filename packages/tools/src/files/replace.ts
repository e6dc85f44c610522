import { MetierError } from "@metier/core";
import { diffChars } from "diff";
import { asTyped, codePointOf, lookalikesIn } from "../workspace/lookalikes.ts";
import { plain, withEndingsOf } from "./text.ts";

// A line ending, or a character with its accents or with the rest of its Korean syllable.
const CLUSTER = /\r\n|[\r\n]|.[\p{M}\u1160-\u11ff]*/suy;
// Cyrillic and Greek letters that pass for Latin ones. They are named, never matched: most are meant.
const [FOREIGN, LATIN] = ["аеорсухіјѕАВЕКМНОРСТХΑΒΕΗΙΚΜΝΟΡΤΧο", "aeopcyxijsABEKMHOPCTXABEHIKMNOPTXo"];
const MAX_EDIT_LENGTH = 2_000;

/** A file's new text, and anything that the model should know of how it came about. */
export interface Rewritten {
  text: string;
  note?: string;
}

/**
 * Replaces a passage whatever its line endings and, if it is not there as typed, whatever its look-alike characters.
 * Otherwise throws what the model should do instead.
 */
export function replacePassage(original: string, from: string, to: string, all: boolean): Rewritten {
  const [text, sought, wanted] = [plain(original), plain(from), plain(to)];
  if (sought === "") throw badEdit("old_string is empty. To write a whole file, use write_file.");
  const isExact = text.includes(sought);
  const fold = isExact ? (value: string) => value : asTyped;
  const [haystack, needle] = [fold(text), fold(sought)];
  if (!needle || !haystack.includes(needle)) throw notFound(text, sought);
  if (isExact && sought === wanted) throw badEdit("old_string and new_string are the same.");
  if (!all && haystack.indexOf(needle) !== haystack.lastIndexOf(needle))
    throw badEdit(
      "old_string is in the file more than once. Add nearby lines to single one out, or set replace_all.",
    );

  const bom = original.startsWith("\ufeff") ? "\ufeff" : "";
  const take = (isExact ? plainReader : typedReader)(original.slice(bom.length));
  const replacement = withEndingsOf(original, wanted);
  const pieces = [bom];
  let replaced = "";
  for (const { length } of haystack.split(needle).slice(0, -1)) {
    pieces.push(take(length));
    const passage = plain(take(needle.length));
    if (!isExact && asTyped(passage) !== needle) throw notFound(text, sought);
    pieces.push(isExact ? replacement : withEndingsOf(original, respell(passage, sought, wanted)));
    replaced += passage;
  }
  const note = isExact
    ? undefined
    : `old_string matched but for look-alike characters (${lookalikesIn(replaced + sought)}). What you left unchanged keeps the file's own.`;
  return { text: pieces.join("") + take(Infinity), note };
}

/** Reads on through a text as it was saved, by lengths measured with LF line endings. */
function plainReader(text: string): (length: number) => string {
  let position = 0;
  return (length) => {
    const start = position;
    for (let taken = 0; taken < length && position < text.length; taken++)
      position += text.startsWith("\r\n", position) ? 2 : 1;
    return text.slice(start, position);
  };
}

/** Like `plainReader`, by lengths measured as typed. */
function typedReader(text: string): (length: number) => string {
  let position = 0;
  return (length) => {
    const start = position;
    if (length === Infinity) return text.slice(start);
    for (let taken = 0; taken < length && position < text.length; ) {
      CLUSTER.lastIndex = position;
      const cluster = CLUSTER.exec(text)?.[0] ?? text.slice(position);
      position += cluster.length;
      taken += cluster === "\r\n" ? 1 : asTyped(cluster).length;
    }
    return text.slice(start, position);
  };
}

/** `to`, with the passage's own characters wherever it only repeats `from`. */
function respell(passage: string, from: string, to: string): string {
  const [saved, old, next] = [typedReader(passage), typedReader(from), typedReader(to)];
  const changes = diffChars(asTyped(from), asTyped(to), { maxEditLength: MAX_EDIT_LENGTH }) ?? [];
  const pieces = changes.map(({ added, removed, value: { length } }) => {
    if (added) return next(length);
    const [own, typed] = [saved(length), old(length)];
    if (removed) return "";
    const retyped = next(length);
    return retyped === typed ? own : retyped;
  });
  const respelt = pieces.join("") + next(Infinity);
  return asTyped(respelt) === asTyped(to) ? respelt : to;
}

function notFound(text: string, sought: string): MetierError {
  const foreign = new RegExp(`[${FOREIGN}]`, "g");
  const squeeze = (value: string) =>
    asTyped(value)
      .replace(/[^\S\n]+/g, "")
      .replace(foreign, (letter) => LATIN.charAt(FOREIGN.indexOf(letter)));
  const [squeezed, needle] = [squeeze(text), squeeze(sought.trim())];
  const index = needle ? squeezed.indexOf(needle) : -1;
  if (index < 0)
    return badEdit("old_string is not in the file. Read the file again and copy the passage exactly.");
  const line = squeezed.slice(0, index).split("\n").length;
  const passage = text
    .split("\n")
    .slice(line - 1, line - 1 + sought.trim().split("\n").length)
    .join("\n");
  const odd = [...new Set(passage + sought)].filter(
    (character) =>
      (FOREIGN.includes(character) || asTyped(character) !== character) &&
      passage.split(character).length !== sought.split(character).length,
  );
  const others = odd.length ? ` or look-alike characters (${odd.map(codePointOf).join(", ")})` : "";
  return badEdit(
    `old_string is not in the file. The text at line ${line} differs only in white space${others}:\n${passage}`,
  );
}

function badEdit(message: string): MetierError {
  return new MetierError("bad-edit", message);
}
