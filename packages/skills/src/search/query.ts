import { stemOf } from "./stem.ts";
import { spaceOut, wordsOf } from "./words.ts";

const MAX_CHARACTERS = 20_000;
const MAX_WORD_LENGTH = 64;
const MAX_TERMS = 256;

const STOP_WORDS = new Set(
  `a about above after again all also am an and any are as at be because been before being below between both but
  by can could did do does doing don down during each few for from further had has have having he her here him his
  how i if in into is it its just let ll may me might more most must my need no nor not now of off on once only or
  other our out over own please re s same shall she should so some such t than that the their them then there these
  they this those through to too under until up us ve very want was we were what when where which while who whom
  why will with would you your
  а без бы в вы да для до за и из или к как ли мне мы на не но о об он от по с со то у что это я`.split(
    /\s+/,
  ),
);
// Japanese writes its particles and endings in hiragana.
const GRAMMAR = /^\p{sc=Hiragana}+$/u;

/** The words of a query that are worth looking for, each once. They hold letters, digits and marks only. */
export function termsOf(query: string): string[] {
  // What is asked stands before or after a long paste, seldom inside it.
  const text =
    query.length > MAX_CHARACTERS
      ? `${query.slice(0, MAX_CHARACTERS / 2)} ${query.slice(-MAX_CHARACTERS / 2)}`
      : query;
  const words = wordsOf(spaceOut(text)).filter((word) => word.length <= MAX_WORD_LENGTH);
  const telling = words.filter((word) => !STOP_WORDS.has(word) && !GRAMMAR.test(word));
  const terms = [
    ...new Map((telling.length > 0 ? telling : words).map((word) => [stemOf(word), word])).values(),
  ];
  return terms.length > MAX_TERMS ? terms.toSpliced(MAX_TERMS / 2, terms.length - MAX_TERMS) : terms;
}

/** The words of a query that a text has too, as search would match them. */
export function sharedTerms(query: string, text: string): string[] {
  const stems = new Set(termsOf(text).map(stemOf));
  return termsOf(query).filter((term) => stems.has(stemOf(term)));
}
