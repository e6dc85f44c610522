import type { EvalCase } from "@metier/evals";

const PHRASE_WORDS = 8;
// Each character of a script without spaces counts as a word.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;

/**
 * The first phrase that `after` has gained from the prompt or the answer of one case. What several cases share, such
 * as a heading that they all demand, is a rule of the task, and belongs in the skill.
 */
export function copiedPhrase(
  cases: readonly EvalCase[],
  before: string,
  after: string,
): { caseId: string; phrase: string } | undefined {
  const [was, is] = [spaced(before), spaced(after)];
  const texts = cases.map((each) => textsOf(each).map(spaced).join("\n"));
  for (const evalCase of cases) {
    const phrase = textsOf(evalCase)
      .flatMap(phrasesOf)
      .find(
        (each) =>
          is.includes(each) &&
          !was.includes(each) &&
          texts.filter((text) => text.includes(each)).length === 1,
      );
    if (phrase) return { caseId: evalCase.id, phrase: phrase.trim() };
  }
  return undefined;
}

function textsOf({ prompt, expectedOutput = "", checks }: EvalCase): string[] {
  const answers = checks.flatMap((check) => {
    if ("contains" in check) return check.contains;
    return "matches" in check && !check.negated
      ? check.matches.replace(/\\[a-z]|\[.*?\]|\{[\d,]+\}/gi, " ")
      : [];
  });
  return [prompt, expectedOutput, ...answers];
}

/** Every run of eight words, or a shorter text whole. A short word or number alone could be there by chance. */
function phrasesOf(text: string): string[] {
  const words = wordsOf(text);
  const whole = words.join(" ");
  if (whole.length < (/\d/.test(whole) ? 3 : 6)) return [];
  return Array.from(
    { length: Math.max(1, words.length - PHRASE_WORDS + 1) },
    (_, start) => ` ${words.slice(start, start + PHRASE_WORDS).join(" ")} `,
  );
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(" ")} `;
}

function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
}
