const SUBJECT = "(?:(?:the )?(?:agent|model|assistant|claude|codex|it) )?";
const MODAL = "(?:(?:should|must|does|did|do|is|was|gets|be|correctly|first|automatically) )*";
const NOT = `${MODAL}(?<not>(?:not|never|doesn't|didn't|isn't|wasn't|shouldn't) ${MODAL})?`;
const VERB =
  "(?:load|trigger|select|open|consult|read|reference|activat|invok|us|identifi|identify|choos|chos)(?:es|ed|e|s|d)?";
const VERBS = `(?<verbs>${VERB}(?:(?:,| or|, or| and) ${VERB})*)`;
/** What may follow without asking for anything more: when or why the skill is loaded. */
const CIRCUMSTANCE =
  /^(?: (?:before|first|for|from|since|because|when|as|on|at all|here)\b(?!.*(?: and | but |;|\. )).*)?$/;
const FURTHER_DEMAND = /^(?:[,;]| (?:and|to|then|before|first|for|since|because|as|in|rather|[-—]) )/;

/** What an assertion says about loading the skill. */
export interface LoadSentence {
  expected: boolean;
  /** It says nothing else, so nothing is left for the grader. */
  isWhole: boolean;
}

/** Returns a reader of English sentences such as "The agent reads SKILL.md first", for a skill with these names. */
export function loadSentenceReader(names: readonly string[]): (sentence: string) => LoadSentence | undefined {
  const name = `/?(?:${names.map((each) => each.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "[-_ ./]")).join("|")})`;
  const file = `(?:(?:\\S*/)?${name}(?: skill)?(?:/| |'s )|skill's )?skill\\.md(?: file)?`;
  const skill = `(?:the |this |its )?(?:${file}|${name} skill|skill(?: ${name})?|(?<bare>${name}))`;
  const end = "(?<rest>(?:[ ,;].*)?)$";
  const forms = [
    `^${SUBJECT}${NOT}${VERBS} ${skill}${end}`,
    `^${skill} ${NOT}${VERBS}${end}`,
    `^${NOT}(?:trigger|activate)s?(?<rest>(?: (?:on|for|from|when) .*)?)$`,
  ].map((source) => new RegExp(source, "u"));

  return (sentence) => {
    const plain = sentence
      .toLowerCase()
      .replace(/[`"*]|\([^()]*\)/g, "")
      .replace(/\s+/g, " ")
      .replace(/[. ]+$/, "")
      .trim();
    const { not, verbs = "", bare, rest } = forms.map((form) => form.exec(plain)).find(Boolean)?.groups ?? {};
    if (rest === undefined) return undefined;
    // "Reads the PDF" and "Uses docker-compose" are not about the skills of those names.
    if (
      bare &&
      !/\bskill\b/.test(rest) &&
      !(bare.includes("-") && /load|trigger|activat|invok|select/.test(verbs))
    )
      return undefined;
    const isWhole = CIRCUMSTANCE.test(rest);
    // "Does not use the skill to do X" forbids X, and allows the load.
    if (!isWhole && !(not ? /^ n?or / : FURTHER_DEMAND).test(rest)) return undefined;
    return { expected: !not, isWhole };
  };
}
