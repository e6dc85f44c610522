// Plain questions among twelve skills. A model wrote and labelled them, and they were dealt into two halves at random.
// A question has the `skill` that it needs, or else a pattern for its `answer`. A `paraphrase` shares no word with its skill.
import { readFileSync } from "node:fs";
import { reportMiss, runInProject } from "./project.mjs";
import { factSkills } from "./skills.mjs";

/** Prompts are tuned on the first, and figures are reported for the second. */
export const HALVES = ["tuning", "held-out"];
const TARGET = { rightSkill: 0.75, needlessLoad: 0.15 };

export function readQuestions(half) {
  const text = readFileSync(new URL(`questions/${half}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Asks each question of a half once, and prints the counts. Returns whether the loads met the target. */
export function runQuestions({ half, router, settings }) {
  const results = readQuestions(half).map((question) => {
    const { files, facts } = factSkills();
    const run = runInProject(question.ask, { files, router, settings });
    const result = { ...question, ...run, ...grade(question, run, facts) };
    if (!result.loadedRight || !result.answeredRight) reportMiss(question.ask, run);
    return result;
  });
  const { rows, metTarget } = summarize(results);
  for (const [name, { count, of }] of Object.entries(rows))
    console.log(`${String(count).padStart(3)}/${String(of).padEnd(2)}  ${name}`);
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  const [input, cached] = [total("inputTokens"), total("cachedTokens")];
  console.log(
    `${Math.round(input / results.length)} input tokens a question, ${Math.round((100 * cached) / input)}% of them cached`,
  );
  console.log(`The target for loads is ${metTarget ? "met" : "missed"}.`);
  return metTarget;
}

export function grade({ skill, answer }, run, facts) {
  return {
    loadedRight: skill ? run.loads.includes(skill) : run.loads.length === 0,
    answeredRight: new RegExp(`\\b(?:${skill ? facts[skill] : answer})\\b`, "i").test(run.answer),
  };
}

export function summarize(results) {
  const share = (among, holds) => ({ count: among.filter(holds).length, of: among.length });
  const needing = results.filter(({ skill }) => skill);
  const paraphrases = needing.filter(({ paraphrase }) => paraphrase);
  const others = results.filter(({ skill }) => !skill);
  const right = share(needing, ({ loadedRight }) => loadedRight);
  const needless = share(others, ({ loadedRight }) => !loadedRight);
  return {
    rows: {
      "the right skill is loaded": right,
      "  of questions that share no word with it": share(paraphrases, ({ loadedRight }) => loadedRight),
      "a wrong skill is loaded": share(needing, ({ skill, loads }) => loads.some((id) => id !== skill)),
      "the answer has the skill's fact": share(needing, ({ answeredRight }) => answeredRight),
      "a skill is loaded where none is needed": needless,
      "the answer is right where none is needed": share(others, ({ answeredRight }) => answeredRight),
    },
    metTarget:
      right.count >= TARGET.rightSkill * right.of && needless.count <= TARGET.needlessLoad * needless.of,
  };
}
