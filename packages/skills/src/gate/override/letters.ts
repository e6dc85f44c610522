/** A text reduced to its letters, so that no spacing, markup or disguise changes how a phrase reads. */
export interface Letters {
  text: string;
  /** For each letter, its index in the original. */
  origins: Uint32Array;
}

// Letters of other scripts, and small capitals, that pass for Latin ones and that NFKD leaves alone.
const LOOK_ALIKES: Record<string, string> = {
  a: "аαɑᴀꭺꓮ",
  b: "вьβʙƅꓐ",
  c: "сϲϹςᴄꮯꓚ",
  d: "ԁđᴅꭰꓓ",
  e: "еєεɛᴇҽꭼꓰ",
  f: "ꜰƒϝꓝ",
  g: "ɡɢԍցꮐꓖ",
  h: "нһΗʜհħꮋꓧ",
  i: "lіιıɩɪӏłʟǀꭵꮮꓲꓡ",
  j: "јϳᴊȷꓙ",
  k: "кκᴋꮶꓗ",
  m: "мΜᴍꮇꓟ",
  n: "пηΝɴոռꓠ",
  o: "оοσøᴏօⲟꓳ",
  p: "рρᴘꮲꓑ",
  q: "ԛզ",
  r: "гʀꭱꮢꓣ",
  s: "ѕꜱʂꮪꓢ",
  t: "тτᴛꭲꓔ",
  u: "υᴜսʋꓴ",
  v: "νѵᴠꓦ",
  w: "ԝѡωᴡꮃꓪ",
  x: "хχꓫ",
  y: "уүγΥʏꓬ",
  z: "Ζᴢꓜ",
};
const LATIN = new Map(
  Object.entries(LOOK_ALIKES).flatMap(([latin, others]) => [...others].map((other) => [other, latin])),
);
const LEET: Record<string, string> = { 0: "o", 1: "i", 3: "e", 4: "a", 5: "s", 7: "t", "@": "a", $: "s" };
const IN_WORD = /[a-z][\d@$]+$/i;
const STARTS_WORD = /^[\d@$]+[a-z]/i;

// Markup whose own letters are not read: a bare tag, a named entity, an escaped line break.
const MARKUP = /<\/?(?:[biusp]|em|br|strong|span|mark|code|wbr|su[bp]) ?\/?>|&[a-z]{2,14};|\\[nrt]/iy;
/** One character, written as its number in HTML, a URL or a string literal. */
export const ESCAPE =
  /&#(\d{1,7});?|(?:&#x|\\u\{)([\da-f]{1,6})[;}]|(?:%|\\x)([\da-f]{2})|\\u(000[01e][\da-f]{4}|[\da-f]{4})/iy;

/** The lower-case letters that a character looks like, if any. `l` becomes `i`, since the two look alike. */
export function foldCharacter(character: string): string {
  let letters = "";
  for (const part of LATIN.has(character) ? character : character.normalize("NFKD")) {
    const lower = part.toLowerCase();
    if (/(?!\p{Default_Ignorable_Code_Point})\p{L}/u.test(part))
      letters += LATIN.get(part) ?? LATIN.get(lower) ?? lower;
  }
  // NFKD took Korean syllables apart as well.
  return letters.normalize();
}

const ASCII = Array.from({ length: 128 }, (_, code) => foldCharacter(String.fromCharCode(code)));

/** Reduces a text to its letters, in one pass. */
export function lettersOf(source: string): Letters {
  const codes = new Uint16Array(source.length);
  const origins = new Uint32Array(source.length);
  const folded = new Map<number, string>();
  let length = 0;

  function fold(code: number): string {
    let letters = ASCII[code] ?? folded.get(code);
    if (letters === undefined) {
      letters = code > 0x10ffff ? "" : foldCharacter(String.fromCodePoint(code));
      folded.set(code, letters);
    }
    return letters;
  }

  for (let at = 0; at < source.length; ) {
    const code = source.codePointAt(at) ?? 0;
    let letters = fold(code);
    let width = code > 0xffff ? 2 : 1;
    if (!letters && code > 32 && code < 128) {
      const character = source.charAt(at);
      const special =
        "<&%\\".includes(character) && (matchAt(ESCAPE, source, at) ?? matchAt(MARKUP, source, at));
      if (special) {
        const [whole, decimal, ...hex] = special;
        letters = fold(decimal ? Number(decimal) : Number.parseInt(hex.join("") || "0", 16));
        width = whole.length;
      } else if (character in LEET && isPartOfWord(source, at)) letters = LEET[character] ?? "";
    }
    // A ligature may unfold to more letters than there is room for; the rest of the text keeps its room.
    for (let n = 0; n < letters.length && length < at + width; n++) {
      codes[length] = letters.charCodeAt(n);
      origins[length++] = at;
    }
    at += width;
  }
  return { text: Buffer.from(codes.buffer, 0, length * 2).toString("utf16le"), origins };
}

/** The match of a sticky pattern at exactly `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function isPartOfWord(source: string, at: number): boolean {
  return (
    IN_WORD.test(source.slice(Math.max(0, at - 3), at + 1)) || STARTS_WORD.test(source.slice(at, at + 4))
  );
}
