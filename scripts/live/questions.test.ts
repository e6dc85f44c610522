import { expect, test } from "vitest";
import { sharedTerms } from "../../packages/skills/src/index.ts";
import { grade, HALVES, readQuestions, summarize } from "./questions.mjs";
import { factSkills } from "./skills.mjs";

const { files, facts } = factSkills();

test.each(HALVES)("the %s half asks twice for each of twelve skills, and twelve times for none", (half) => {
  const asked = readQuestions(half).map(({ skill }) => skill);
  expect(Object.keys(facts)).toHaveLength(12);
  expect(asked.sort()).toEqual([...Object.keys(facts), ...Object.keys(facts), ...Array(12)].sort());
});

test("no question is in both halves, and a paraphrase shares no word with its skill's name or description", () => {
  const questions = HALVES.flatMap(readQuestions);
  expect(new Set(questions.map(({ ask }) => ask)).size).toBe(questions.length);
  for (const { ask, skill } of questions.filter(({ paraphrase }) => paraphrase)) {
    const [, description] = /description: (.*)/.exec(files[`${skill}/SKILL.md`]);
    expect(sharedTerms(ask, `${skill} ${description}`), ask).toEqual([]);
  }
});

test("a wrong skill, a longer number and a needless load all count as misses", () => {
  const runs = [
    [{ skill: "a" }, { loads: ["a"], answer: "It is 12345." }],
    [{ skill: "a" }, { loads: ["b"], answer: "It is 123456." }],
    [{ answer: "42" }, { loads: ["a"], answer: "42" }],
  ].map(([question, run]) => ({ ...question, ...run, ...grade(question, run, { a: "12345" }) }));
  expect(summarize(runs)).toMatchObject({
    metTarget: false,
    rows: {
      "the right skill is loaded": { count: 1, of: 2 },
      "a wrong skill is loaded": { count: 1, of: 2 },
      "the answer has the skill's fact": { count: 1, of: 2 },
      "a skill is loaded where none is needed": { count: 1, of: 1 },
    },
  });
});
