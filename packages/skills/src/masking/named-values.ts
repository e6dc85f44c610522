// The gate lets short passwords be, since manuals are full of made-up ones. In a session they are real, and are known by
// what stands beside them. The weaker that sign, the more the value itself must look like a secret.

const PASSWORD = "pass(?:word|wd|phrase|code)";
const NAME = `${PASSWORD}|secret|(?<!(?:max|min|num)_)token|(?:api|access|secret|private|auth|license|signing)[_ -]?key|(?<=[_-])(?:pass|pwd|pw)`;
const KEY = "(?<!(?:cache|primary|foreign|sort|partition|lookup|public|idempotency)[ _-])(?<![a-z])key";
const WEAK_NAME = String.raw`(?:${NAME})(?:_[a-z]{1,12}){0,2}|${KEY}|\b(?:pass|pwd?|pin|auth|bearer|cookie|credentials?|creds|log(?:in| in)|sign in)`;
const QUOTE = String.raw`\\?["'\x60“”‘’]`;
const QUOTED = String.raw`${QUOTE}(?<quoted>[^\s"'\x60\\“”‘’][^\n"'\x60“”‘’]{0,200}?)${QUOTE}`;
const WORD = String.raw`(?:${QUOTE}(?=\w))?(?<word>(?![=>])[^\s"'\x60\\<“”‘’]{0,500}[^\s"'\x60\\<“”‘’.,;:*)}\]])`;
const VALUE = `(?:${QUOTED}|${WORD})`;
const GAP = String.raw`(?:\s[^\s.]{1,40}(?:\.\w+){0,4}){0,5}?`;

// What may lie between a label and a value on a line of its own: a fence, or the `value:` of a YAML pair.
const NEXT_LINE = String.raw`:? *(?:\r?\n[ \t]*){1,3}(?:\x60{3}\w*\r?\n|value: +)?(?![A-Z_]+=)`;
const LINE_END = String.raw`(?=[.,;]? *(?:$|\r?\n))`;

const PLACEHOLDER =
  /^(?:\$[{(]|[<{[(]|%\w+%|\*{3}|\.{3}|…|your[-_ ]?(?:api|key|pass|secret|token|$)|your[-_]|process\.env|os\.environ|(?:true|false|null|none|undefined|string|str)\W*$)/i;
const VARIABLE = /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+)\b/;
const CODE =
  /^[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][A-Za-z_$]*)*(?:\[|\((?![a-z]+\d))|^[a-z_$]+(?:\??\.[a-z_$]+)+$/i;
const NOT_A_SECRET =
  /^(?:[~.]?\/|\w+:\/\/|--?\w|v?\d+(?:[.:-]\d+)+|\d+(?:[a-z]|ms|min|sec|[kmg]i?b|px|bits?|days?|st|nd|rd|th)$|(?:sha|md|aes|rsa|ed|hs|rs|es|utf|base|oauth|argon|pbkdf|pkcs|x|u?int)-?\d+[a-z\d]{0,3}$)|^[\w/-]+\.[a-z]{2,4}$/;
const CONSTANT = /^[A-Z\d]+(?:_[A-Z\d]+)+$/;
// Such as a host's name: k8s-prod2.
const SLUG = /^[a-z]{1,12}\d{0,3}[a-z]?(?:[-_][a-z]{1,12}\d{0,3})+$/;
const SAID_OF_A_SECRET =
  /^(?:.*(?:ed|ing|able|ible)|optional|mandatory|(?:in)?(?:valid|correct)|wrong|empty|blank|unknown|secret|password|token|number|boolean|object|default|example|present|absent)$/i;

/** Whether a value is a secret, given what stood before it. */
type Test = (value: string, isQuoted: boolean) => boolean;

const isLiteral: Test = (value, isQuoted) =>
  isQuoted ||
  !(CODE.test(value) || /^\d{1,3}$/.test(value) || new RegExp(`^[a-z_]*(?:${NAME})s?$`, "i").test(value));
const isNotProse: Test = (value, isQuoted) =>
  isQuoted || (!/^-|^\p{L}+:?$/u.test(value) && hasDigitOrSign(value, 4));
const isLoneWord: Test = (value) =>
  /^[\p{L}\d]{6,}!*$/u.test(value) && !SAID_OF_A_SECRET.test(value) && isLiteral(value, false);
const looksSecret: Test = (value) =>
  hasDigitOrSign(value, 6) && /\p{L}/u.test(value) && !CONSTANT.test(value);
const looksRandom: Test = (value) =>
  looksSecret(value, false) &&
  value.length >= 8 &&
  !SLUG.test(value) &&
  !/[/_.-].*[/_.-]|^[\da-f]{7,12}$|^[A-Z]?[a-z]{3,}(?:[A-Z]+[a-z]{2,})+\d{0,3}$/.test(value) &&
  (value.match(/\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|[!@#$%^&*]+/gu)?.length ?? 0) >= 4;

const SIGNS: [pattern: string, test: Test][] = [
  // DB_PASSWORD=…, --token=…, DB_PASSWORD: …, "password": …, <password>…
  [
    `(?:(?:${NAME})(?:${QUOTE})?=|(?:(?<=\\w[_-])(?:${NAME})|(?:${NAME})${QUOTE})(?:: *| += +)|<(?:${NAME})>)${VALUE}`,
    isLiteral,
  ],
  [String.raw`\bauthorization(?:${QUOTE})?[:=] *(?:${QUOTE})?(?:bearer|basic|token) +${VALUE}`, isLiteral],
  [String.raw`:\/\/[^\s:/@]{0,100}:(?<word>[^\s/"\\]{1,500})@`, () => true],
  [String.raw`\bcurl\b[^\n]{0,200}?\s(?:-u *|--user[ =])(?:${QUOTE})?[^\s:]{1,100}:${WORD}`, isLiteral],
  [String.raw`\b(?:mysql\w*|mariadb)\b[^\n]{0,200}?\s-p(?=\D)${VALUE}`, isLiteral],
  [
    String.raw`\b(?:(?:sshpass|login|mongo\w*)\b[^\n]{0,200}?\s-p|redis-cli\b[^\n]{0,200}?\s-a) *${VALUE}`,
    isNotProse,
  ],
  [
    String.raw`(?:\bidentified by|\b(?:with|encrypted) password|(?:${NAME})${QUOTE}\] *=|(?:secret|api|private)_key +=|\bauth *= *\([^,)\n]{1,100},) *${QUOTED}`,
    isLiteral,
  ],
  [
    String.raw`\b(?:echo|printf) +(?:-n +)?${VALUE} *\|[^\n]{0,200}?(?:--password-stdin|--with-token|sudo -S)`,
    isLiteral,
  ],
  [`(?:${WEAK_NAME})${NEXT_LINE}${VALUE}${LINE_END}`, looksSecret],
  [`(?:(?:${PASSWORD})(?::| is)|(?:token|secret):) +${WORD}${LINE_END}`, isLoneWord],
  // A plain word here is more likely prose or code: "pass --password to psql", "the password is long".
  [`(?:--(?:${NAME}) +|(?:${PASSWORD}|\\bpin)(?::| is| +=) +)${VALUE}`, isNotProse],
  [`(?:${WEAK_NAME})(?:${QUOTE})?(?: *(?:[:=]|[=-]>) *| +)(?:\\w+=(?=\\w))?${VALUE}`, looksSecret],
  [`(?:${WEAK_NAME})${GAP}(?: +(?:is|was|to|as|[:=/-])|:) +${VALUE}`, looksSecret],
  [
    String.raw`(?<!\S)${VALUE} +(?:is|as) +(?:the|my|our|your) +(?:\w+ +){0,2}(?:${WEAK_NAME})\b`,
    looksSecret,
  ],
];
const PATTERNS = SIGNS.map(([pattern, test]) => [new RegExp(pattern, "dgi"), test] as const);
const NEARBY = new RegExp(
  String.raw`(?:${WEAK_NAME})s?\b(?=(?<words>(?:\S{0,80}(?<![. ]) +){1,7}\S{0,200}))`,
  "dgi",
);
const HAS_SIGN = new RegExp(
  `${WEAK_NAME}|://|curl|mysql|mariadb|mongo|redis-cli|sshpass|identified by|sudo -S`,
  "i",
);

/** Where a text gives the value of something that it calls a password, key or token. The places may overlap. */
export function namedValuesIn(source: string): [start: number, end: number][] {
  const text = source.replace(/[^\S \r\n]/g, " ");
  if (!HAS_SIGN.test(text)) return [];
  const places: [number, number][] = [];
  for (const [pattern, test] of PATTERNS)
    for (pattern.lastIndex = 0; ; ) {
      const match = pattern.exec(text);
      if (!match) break;
      const { quoted, word = "" } = match.groups ?? {};
      const place = match.indices?.groups?.quoted ?? match.indices?.groups?.word;
      const value = quoted ?? word;
      if (place && !isPlaceholder(value) && test(value, quoted !== undefined)) places.push(place);
      // A match may hold the name of another secret, or the whole of one.
      pattern.lastIndex = match.index + 1;
    }
  for (const { groups, indices } of text.matchAll(NEARBY))
    for (const { 0: word, index } of groups?.words?.matchAll(/\w[\w!@#$%^&*+/.-]*\w/g) ?? []) {
      const start = (indices?.groups?.words?.[0] ?? 0) + index;
      if (!isPlaceholder(word) && looksRandom(word, false)) places.push([start, start + word.length]);
    }
  return places.sort(([a], [b]) => a - b);
}

function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || VARIABLE.test(value);
}

function hasDigitOrSign(value: string, least: number): boolean {
  return (
    value.length >= least && /\d|\w[!@#$%^&*]\w/.test(value) && !CODE.test(value) && !NOT_A_SECRET.test(value)
  );
}
