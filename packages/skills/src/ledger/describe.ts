// The standard allows 1,024 characters, but every turn pays for them.
const BASE_LENGTH = 320;
const LENGTH_PER_FACT = 30;
const LONGEST = 900;
const LONGEST_TERM = 48;

const TERM = /`([^`]+)`|[-.@]{0,2}[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_./:@=+#'’-]*[\p{L}\p{M}\p{N}_+#])?/gu;
const LOOKS_LIKE_CODE = /[./:@=_-]|.\p{Lu}/u;
const COMMON_WORDS = new Set(
  `a about after all also always an and any are as at be because been before being both but by can can't cannot
  could did do does doesn't don't each either else every first for from get gets has have here how if in instead
  into is isn't it it's its just may more must need needed needs never no not now of off on once one only or other
  otherwise our out over please project rather repo repository require required requires run running runs should so
  some such than that the their them then there these they this those through to too under unless until up use used
  uses using via was we were what when where whenever which while why will with without won't would you your`.split(
    /\s+/,
  ),
);

/**
 * The description of a topic's learned skill. It names the facts' subjects and not their claims, so a session that saw
 * only the catalog still counts as independent evidence.
 */
export function describeTopic(topic: string, statements: readonly string[]): string {
  const limit = Math.min(LONGEST, BASE_LENGTH + LENGTH_PER_FACT * statements.length);
  const opening = `What this project has learned about ${topic.replaceAll("-", " ")}. Load before work that involves`;
  // Each fact names its best term before any names its second.
  const inTurn = statements
    .flatMap((statement) => termsOf(statement).map((term, rank) => ({ term, rank })))
    .sort((a, b) => a.rank - b.rank);
  const chosen = new Map<string, string>();
  let length = opening.length;
  for (const { term } of inTurn) {
    if (chosen.has(term.toLowerCase()) || length + term.length > limit) continue;
    chosen.set(term.toLowerCase(), term);
    length += term.length + 2;
  }
  return chosen.size ? `${opening}: ${[...chosen.values()].join(", ")}.` : `${opening} it.`;
}

/** The words that say what a text is about: commands, paths and identifiers first. */
export function termsOf(text: string): string[] {
  const code: string[] = [];
  const words: string[] = [];
  for (const [word, quoted] of text.matchAll(TERM)) {
    const term = [...(quoted?.replace(/[<>]/g, "").trim() ?? word)].slice(0, LONGEST_TERM).join("");
    if (term.length < 2 || COMMON_WORDS.has(term.toLowerCase())) continue;
    (quoted || LOOKS_LIKE_CODE.test(term) ? code : words).push(term);
  }
  return [...code, ...words];
}
