// Porter's algorithm (1980), as SQLite's `porter` tokenizer applies it. A large library is searched in SQLite and a
// small one in memory, so the two must agree; a test in the store package compares them.

/** The longest of a step's suffixes that a word has is replaced, if the rest has `measure` syllables or more. */
const step = (measure: number, replacements: Record<string, string>) => {
  const suffixes = new RegExp(`(?<=.)(?:${Object.keys(replacements).join("|")})$`);
  return (word: string): string =>
    word.replace(suffixes, (suffix, at: number) =>
      measureOf(word.slice(0, at)) >= measure ? (replacements[suffix] ?? "") : suffix,
    );
};

// biome-ignore format: a table
const DERIVATIONS = [
  step(1, {
    ational: "ate", tional: "tion", enci: "ence", anci: "ance", izer: "ize", bli: "ble", alli: "al",
    entli: "ent", eli: "e", ousli: "ous", ization: "ize", ation: "ate", ator: "ate", alism: "al",
    iveness: "ive", fulness: "ful", ousness: "ous", aliti: "al", iviti: "ive", biliti: "ble", logi: "log",
  }),
  step(1, { icate: "ic", ative: "", alize: "al", iciti: "ic", ical: "ic", ful: "", ness: "" }),
  step(2, { "al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize": "" }),
];

/** A lower-case word's English stem, without accents. */
export function stemOf(word: string): string {
  const plain = word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  if (plain.length < 3 || plain.length > 64) return plain;
  let stem = DERIVATIONS.reduce((rest, strip) => strip(rest), withoutInflection(plain));
  const beforeE = stem.slice(0, -1);
  if (stem.endsWith("e") && measureOf(beforeE) > 0 && !isShort(beforeE)) stem = beforeE;
  return stem.endsWith("ll") && measureOf(stem) > 1 ? stem.slice(0, -1) : stem;
}

function withoutInflection(word: string): string {
  let stem = word.replace(/(?<=.ss|.i)es$|(?<!s)s$/, "");
  const root = stem.replace(/(?:ed|ing)$/, "");
  if (/.eed$/.test(stem)) stem = measureOf(stem.slice(0, -3)) > 0 ? stem.slice(0, -1) : stem;
  else if (root !== stem && hasVowel(root))
    stem = /.(?:at|bl|iz)$/.test(root) || isShort(root) ? `${root}e` : root.replace(/([^aeioulsz])\1$/, "$1");
  return stem.endsWith("y") && hasVowel(stem.slice(0, -1)) ? `${stem.slice(0, -1)}i` : stem;
}

/** `V` for each vowel and `C` for anything else. A y after a consonant is a vowel. */
function shapeOf(word: string): string {
  let shape = "";
  for (const letter of word)
    shape += "aeiou".includes(letter) || (letter === "y" && shape.endsWith("C")) ? "V" : "C";
  return shape;
}

const hasVowel = (word: string): boolean => shapeOf(word).includes("V");

/** How often a consonant follows a vowel: roughly, the syllables. */
const measureOf = (word: string): number => shapeOf(word).split("VC").length - 1;

/** One syllable like "hop", after which an e matters. */
const isShort = (word: string): boolean =>
  measureOf(word) === 1 && shapeOf(word).endsWith("CVC") && !/[wxy]$/.test(word);
