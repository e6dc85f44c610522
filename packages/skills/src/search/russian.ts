const WORD = /[А-яЁё]{3,64}/g;
// A stem may itself end like an ending ("систем"), so up to three come off, and every form arrives at the same place.
const ENDINGS =
  /(?<=.{3})(?:[аяиы]ми|[ое]го|[ое]му|[аяиы]х|[аяоеиы]м|[ое]в|[аяеи]ть|(?<=[аяу])(?:ет|ют|ешь)|[ий]те|[аеиоуыюяйь]){1,3}(?:с[яь])?$/;
/** The vowel that "список" has and "списка" has not. */
const FLEETING_VOWEL = /(?<=.{3})[ое](?=[кц]$)/;

/** A text with each Russian word cut to a stem that its inflections share. */
export function withRussianStems(text: string): string {
  return text.replace(WORD, (word) =>
    word.toLowerCase().replaceAll("ё", "е").replace(ENDINGS, "").replace(FLEETING_VOWEL, ""),
  );
}
