import type { Verdict } from "../types.ts";
import {
  criterionRows,
  isMeasured,
  methodOf,
  NOTHING_VERIFIED,
  notesOf,
  percent,
  type Result,
  type Rows,
  recommendationOf,
  summaryRows,
  TITLE,
  totalRows,
} from "./outline.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST_COMMENT = 65_000;
const LONG_PROMPT = /^(.{160}).+/su;
const SHORTENED = "Details are left out, so that this fits in a comment. An HTML report has them all.";

/** Words that could be markup, or that GitHub makes a link, a mention or an emoji of. */
const ACTIVE_WORD = /[`*_~[\]<>&\\|#@$]|:\S|www\.|gh-\d/i;
const STARTS_A_BLOCK = /^(?:[-+=]|\d+[.)](?: |$))/;

/** A report for a pull request. It says less of each skill where all would not fit in a comment. */
export function markdownReport(results: readonly Result[]): string {
  const summary = [`## ${TITLE}`, results.length > 0 ? table(summaryRows(results)) : NOTHING_VERIFIED];
  const document = (blocks: string[]): string => `${[...summary, ...blocks].join("\n\n")}\n`;
  const whole = results.flatMap((result) => [
    ...reasons(result),
    ...(isMeasured(result) ? details(result) : []),
  ]);
  return (
    [whole, [...results.flatMap(reasons), SHORTENED]]
      .map(document)
      .find(({ length }) => length <= LONGEST_COMMENT) ?? document([SHORTENED])
  );
}

/** Any text as one line of Markdown that shows just that text. Only a code span keeps GitHub from acting on `@name`. */
function literal(text: string): string {
  const runs: { isCode: boolean; words: string[] }[] = [];
  for (const word of text.split(/[\s\p{Cc}]+/u).filter(Boolean)) {
    const isCode = ACTIVE_WORD.test(word);
    const last = runs.at(-1);
    if (last?.isCode === isCode) last.words.push(word);
    else runs.push({ isCode, words: [word] });
  }
  return runs.map(({ isCode, words }) => (isCode ? codeSpan(words.join(" ")) : words.join(" "))).join(" ");
}

function reasons(result: Result): string[] {
  const item = (note: string): string =>
    `- ${literal(note).replace(STARTS_A_BLOCK, (start) => start.replace(/[^\d ]/, "\\$&"))}`;
  return [`### ${literal(result.id)}: ${recommendationOf(result)}`, notesOf(result).map(item).join("\n")];
}

function details(verdict: Verdict): string[] {
  const caseRows = verdict.cases.map(({ id, prompt, baseline, candidate }) => [
    id,
    prompt.replace(LONG_PROMPT, "$1…"),
    ...[baseline, candidate].map(({ graded, score }) => (graded ? percent(score) : "")),
  ]);
  const tables = [
    totalRows(verdict),
    [["Case", "Prompt", "Baseline", "Candidate"], ...caseRows],
    criterionRows(verdict),
  ];
  return [
    literal(methodOf(verdict)),
    "<details><summary>Figures, cases and criteria</summary>",
    ...tables.filter((rows) => rows.length > 1).map(table),
    "</details>",
  ];
}

function table([head = [], ...rows]: Rows): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => literal(cell).replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, pad] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return `${fence}${pad}${text}${pad}${fence}`;
}
