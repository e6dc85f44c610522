import { withRussianStems } from "./russian.ts";

const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]{2,}/gu;
const UNSPACED_OR_CYRILLIC = /[\u0400-\u045f\u0e00-\u0e7f\u3000-\ud87f]/;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/**
 * Puts spaces between words: scripts that are written without spaces become overlapping pairs of characters.
 * Russian is stemmed here too, since SQLite stems English only.
 */
export function spaceOut(text: string): string {
  const plain = text.normalize("NFKC").replace(/\+\+(?<=\bc..)|#(?<=\b[cf].)/gi, spellSign);
  return UNSPACED_OR_CYRILLIC.test(plain) ? withRussianStems(plain.replace(UNSPACED, pairsOf)) : plain;
}

/** The words of text that has been spaced out, in lower case. */
export function wordsOf(spaced: string): string[] {
  return spaced.toLowerCase().match(WORD) ?? [];
}

// Without their signs, C++ and C# would both be C.
function spellSign(sign: string): string {
  return sign === "#" ? "sharp " : "pp ";
}

function pairsOf(run: string): string {
  const letters = [...run];
  return ` ${letters
    .slice(1)
    .map((letter, index) => letters[index] + letter)
    .join(" ")} `;
}
