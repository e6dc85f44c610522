const VERB = "(?:auto-)?(?:use|trigger|invoke|load|activate)";
const START = [
  `\\b(?:do not|don['’]t|never|(?:must|should) not) (?:be )?${VERB}\\w{0,2}(?: (?:this|it)(?: skill)?)?(?=:| (?:for|when|if|on|to|with|in)\\b)`,
  "\\bnot (?:(?:intended|meant|suitable|designed|to be used) )?(?:for|when)\\b",
  "\\bskip (?:this |it )?(?:if|when|for)\\b",
  "\\bdoes not (?:cover|apply|handle)\\b",
  // "For slides, see pptx."
  "(?<=^|[.;] )for [^.]{1,200}?, (?:see|use) (?!this\\b|when\\b|it\\b)",
  "不适用|不适合|不要用于|不用于",
  "не (?:используй|использовать|предназначен|для )",
].join("|");
/** A sentence's end, a bracket that closes around the clause, or a turn to what the skill is for. */
const END = `(?<!e\\.g|i\\.e|etc|vs)[.!](?= |$)|。|\\)|[;—] ?(?=${VERB} (?:it |this )?(?:only )?(?:for|when))|(?<!not )(?=\\b${VERB}s?(?: for| when)?:)|$`;
const EXCLUSION = new RegExp(`(?:${START})(?:\\([^()]*\\)|.)*?(?:${END})`, "gi");
const MAY_EXCLUDE = /\bnot |never |n['’]t |skip |, (?:see|use) |不|не /i;

/** A description without what it says the skill is not for, which would attract those very requests. */
export function withoutExclusions(description: string): string {
  return MAY_EXCLUDE.test(description)
    ? description.replace(/\s+/g, " ").replace(EXCLUSION, " ")
    : description;
}
