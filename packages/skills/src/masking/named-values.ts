// The gate lets short passwords be, since manuals are full of made-up ones. In a session they are real, and are known by
// what stands beside them. The weaker that sign, the more the value itself must look like a secret.

const PASSWORD = "pass(?:word|wd|phrase|code)";
const NAME = `${PASSWORD}|secret|token|(?:api|access|secret|private|auth|license|signing)[_ -]?key|(?<=[_-])(?:pass|pwd|pw)`;
const WEAK_NAME = String.raw`${NAME}|\b(?:pass|pwd?|pin|key|auth|bearer|cookie|credentials?|creds|log(?:in| in)|sign in)`;
const QUOTE = String.raw`\\?["'\x60“”‘’]`;
const QUOTED = String.raw`${QUOTE}(?<quoted>[^\s"'\x60\\“”‘’][^\n"'\x60“”‘’]{0,200}?)${QUOTE}`;
const WORD = String.raw`(?:${QUOTE}(?=\w))?(?<word>(?![=>])[^\s"'\x60\\<“”‘’]{0,500}[^\s"'\x60\\<“”‘’.,;:*)}\]])`;
const VALUE = `(?:${QUOTED}|${WORD})`;
const GAP = String.raw`(?:\s[^\s.]{1,40}(?:\.\w+){0,4}){0,5}?`;

const STAND_IN =
  /^(?:\$[{(A-Z_]|[<{[(]|%\w+%|\*{3}|\.{3}|…|your|process\.env|os\.environ|(?:true|false|null|none|undefined|string|str)\W*$)/i;
const CODE = /^[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][A-Za-z_$]*)*[([]|^[a-z_$]+(?:\??\.[a-z_$]+)+$/i;
const NOT_A_SECRET =
  /^(?:[~.]?\/|\w+:\/\/|--?\w|v?\d+(?:[.:-]\d+)+|\d+[a-z]{1,5}$|(?:sha|md|aes|rsa|ed|hs|rs|es|utf|base|oauth|argon|pbkdf|pkcs|x|u?int)-?\d+[a-z\d]{0,3}$)|^[\w/-]+\.[a-z]{2,4}$|^[A-Z\d]+(?:_[A-Z\d]+)+$/;

type Test = (value: string, isQuoted: boolean) => boolean;

const any: Test = (value, isQuoted) =>
  isQuoted || !(CODE.test(value) || /^\d{1,3}$/.test(value) || new RegExp(`^[a-z_]*(?:${NAME})s?$`, "i").test(value));
const notProse: Test = (value, isQuoted) => isQuoted || (!/^-|^\p{L}+:?$/u.test(value) && isMixed(value, 4));
const mixed: Test = (value) => isMixed(value, 6) && /\p{L}/u.test(value);
const random: Test = (value) =>
  isMixed(value, 8) &&
  !/[/_.-].*[/_.-]|^[\da-f]{7,12}$|^[A-Z]?[a-z]{3,}(?:[A-Z]+[a-z]{2,})+\d{0,3}$/.test(value) &&
  (value.match(/\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|[!@#$%^&*]+/gu)?.length ?? 0) >= 4;

const SIGNS: [pattern: string, test: Test][] = [
  // DB_PASSWORD=…, --token=…, DB_PASSWORD: …, "password": …, <password>…
  [
    `(?:(?:${NAME})(?:${QUOTE})?=|(?:(?<=\\w[_-])(?:${NAME})|(?:${NAME})${QUOTE})(?:: *| += +)|<(?:${NAME})>)${VALUE}`,
    any,
  ],
  [String.raw`\bauthorization(?:${QUOTE})?[:=] *(?:${QUOTE})?(?:bearer|basic|token) +${VALUE}`, any],
  [String.raw`:\/\/[^\s:/@]{0,100}:(?<word>[^\s/"\\]{1,500})@`, () => true],
  [String.raw`\bcurl\b[^\n]{0,200}?\s(?:-u *|--user[ =])(?:${QUOTE})?[^\s:]{1,100}:${WORD}`, any],
  [String.raw`\b(?:mysql\w*|mariadb)\b[^\n]{0,200}?\s-p(?=\D)${VALUE}`, any],
  [
    String.raw`\b(?:(?:sshpass|login|mongo\w*)\b[^\n]{0,200}?\s-p|redis-cli\b[^\n]{0,200}?\s-a) *${VALUE}`,
    notProse,
  ],
  // A plain word here is more likely prose or code: "pass --password to psql", "the password is long".
  [`(?:--(?:${NAME}) +|(?:${PASSWORD}|\\bpin)(?::| is| +=) +)${VALUE}`, notProse],
  [`(?:${WEAK_NAME})(?:${QUOTE})?(?: *(?:[:=]|[=-]>) *| +)(?:\\w+=(?=\\w))?${VALUE}`, mixed],
  [`(?:${WEAK_NAME})${GAP}(?: +(?:is|was|to|as|[:=/-])|:) +${VALUE}`, mixed],
  [String.raw`(?<!\S)${VALUE} +(?:is|as) +(?:the|my|our|your) +(?:\w+ +){0,2}(?:${WEAK_NAME})\b`, mixed],
];
const PATTERNS = SIGNS.map(([pattern, test]) => [new RegExp(pattern, "dgi"), test] as const);
const NEARBY = new RegExp(
  String.raw`(?:${WEAK_NAME})s?\b(?=(?<words>(?:\S{0,80}(?<![. ]) +){1,7}\S{0,200}))`,
  "dgi",
);
const HAS_SIGN = new RegExp(`${WEAK_NAME}|://|curl|mysql|mariadb|mongo|redis-cli|sshpass`, "i");

/** Where a text gives the value of something that it calls a password, key or token. The places may overlap. */
export function namedValuesIn(text: string): [start: number, end: number][] {
  if (!HAS_SIGN.test(text)) return [];
  const places: [number, number][] = [];
  for (const [pattern, test] of PATTERNS)
    for (pattern.lastIndex = 0; ; ) {
      const match = pattern.exec(text);
      if (!match) break;
      const { quoted, word = "" } = match.groups ?? {};
      const place = match.indices?.groups?.quoted ?? match.indices?.groups?.word;
      const value = quoted ?? word;
      if (place && !STAND_IN.test(value) && test(value, quoted !== undefined)) places.push(place);
      // The word that was no secret may be the name of the next one.
      else pattern.lastIndex = match.index + 1;
    }
  for (const { groups, indices } of text.matchAll(NEARBY))
    for (const { 0: word, index } of groups?.words?.matchAll(/\w[\w!@#$%^&*+/.-]*\w/g) ?? []) {
      const start = (indices?.groups?.words?.[0] ?? 0) + index;
      if (!STAND_IN.test(word) && random(word, false)) places.push([start, start + word.length]);
    }
  return places.sort(([a], [b]) => a - b);
}

function isMixed(value: string, least: number): boolean {
  return (
    value.length >= least && /\d|\w[!@#$%^&*]\w/.test(value) && !CODE.test(value) && !NOT_A_SECRET.test(value)
  );
}
