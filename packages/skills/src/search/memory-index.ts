import type { SearchDocument, SearchField, SearchIndex } from "./search-index.ts";
import { stemOf } from "./stem.ts";
import { wordsOf } from "./words.ts";

// BM25's usual constants, which are also those of SQLite.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** A text as the sorted ids of its stems, one for each occurrence. */
type Stems = Uint32Array;
type Entry = { stamp: string } & Record<SearchField, Stems>;

/** An index that needs no database, and lasts as long as the process. */
export function memorySearchIndex(): SearchIndex {
  const numbers = { ofWord: new Map<string, number>(), ofStem: new Map<string, number>() };
  let entries = new Map<string, Entry>();

  const numberOf = (word: string): number => {
    const known = numbers.ofWord.get(word);
    if (known !== undefined) return known;
    const stem = stemOf(word);
    const number = numbers.ofStem.get(stem) ?? numbers.ofStem.size;
    numbers.ofStem.set(stem, number);
    numbers.ofWord.set(word, number);
    return number;
  };
  const stemsOf = (text: string): Stems => new Uint32Array(wordsOf(text).map(numberOf)).sort();
  const entryOf = ({ path, stamp, read }: SearchDocument): Entry => {
    const known = entries.get(path);
    if (known?.stamp === stamp) return known;
    const { summary, body } = read();
    return { stamp, summary: stemsOf(summary), body: stemsOf(body) };
  };

  return {
    async score(documents, terms) {
      entries = new Map(documents.map((document) => [document.path, entryOf(document)]));
      const wanted = terms.flatMap((term) => numbers.ofStem.get(stemOf(term)) ?? []);
      return { summary: bm25(entries, "summary", wanted), body: bm25(entries, "body", wanted) };
    },
  };
}

function bm25(entries: Map<string, Entry>, field: SearchField, wanted: number[]): Map<string, number> {
  const texts = [...entries].map(([path, entry]) => ({ path, stems: entry[field] }));
  const meanLength = texts.reduce((sum, { stems }) => sum + stems.length, 0) / texts.length;
  const scores = new Map<string, number>();
  for (const stem of wanted) {
    const matches = texts.filter(({ stems }) => stems[countBelow(stems, stem)] === stem);
    const rarity = Math.log(1 + (texts.length - matches.length + 0.5) / (matches.length + 0.5));
    for (const { path, stems } of matches) {
      const count = countBelow(stems, stem + 1) - countBelow(stems, stem);
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * stems.length) / meanLength);
      scores.set(path, (scores.get(path) ?? 0) + (rarity * count) / (count + damping));
    }
  }
  return scores;
}

function countBelow(stems: Stems, stem: number): number {
  let [low, high] = [0, stems.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((stems[middle] ?? stem) < stem) low = middle + 1;
    else high = middle;
  }
  return low;
}
