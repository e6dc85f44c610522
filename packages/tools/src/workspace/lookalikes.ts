import { dirname, join, relative } from "node:path";
import { entriesOf, entryAt } from "./paths.ts";

const TYPED_AS: [RegExp, string][] = [
  [/(?! )\p{Zs}/gu, " "],
  [/[\p{Cf}\p{Variation_Selector}]/gu, ""],
  [/[‘’‚‛′ʼ]/g, "'"],
  [/[“”„‟″]/g, '"'],
  [/[‐‑‒–—―−]/g, "-"],
  [/…/g, "..."],
];
const NOT_ASCII = /\P{ASCII}/u;

/** Text as one who saw it would type it: with plain spaces, quotes and dashes, whole accents and nothing invisible. */
export function asTyped(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return TYPED_AS.reduce((typed, [pattern, plain]) => typed.replace(pattern, plain), text.normalize());
}

/** The look-alike characters in a text, as in "U+00A0, U+2019". */
export function lookalikesIn(text: string): string {
  const isLookalike = (character: string) => asTyped(character) !== character || /\p{M}/u.test(character);
  return [...new Set(text)].filter(isLookalike).map(codePointOf).join(", ") || "decomposed letters";
}

/** A character's number, as in "U+00A0". */
export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A path in which each name that is missing gives way to the one name beside it that looks the same. */
export function lookalikePath(path: string): string {
  const parent = dirname(path);
  if (parent === path || entryAt(path)) return path;
  const [folder, name] = [lookalikePath(parent), relative(parent, path)];
  const [twin, ...others] = entriesOf(folder).filter((entry) => asTyped(entry.name) === asTyped(name));
  return join(folder, twin && others.length === 0 ? twin.name : name);
}
