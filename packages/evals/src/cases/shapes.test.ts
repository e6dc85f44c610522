import { join } from "node:path";
import { scriptedModel } from "@metier/core/testing";
import { scratchFolder } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { draftCases } from "../drafting/draft.ts";
import { findQueries } from "./queries.ts";
import { parseSuite, readSuite } from "./suite.ts";

const folderWith = (files) =>
  scratchFolder(
    Object.fromEntries(Object.entries(files).map(([path, value]) => [path, JSON.stringify(value)])),
  );
function read(content, files = {}, options = {}) {
  const root = folderWith({ "evals/evals.json": content, ...files });
  return readSuite(join(root, "evals/evals.json"), { root, skill: "tide-tables", ...options });
}
const one = (fields, files = {}) =>
  read([{ prompt: "Do it.", assertions: ["Fine"], ...fields }], files).cases[0];
const CASE = { prompt: "Sum?", expected_output: "7", assertions: ["Says 7"] };

describe("a case in another tool's words", () => {
  it.for([
    [[{ question: "Sum?", ground_truth: "7", expected_behavior: ["Says 7"] }]],
    [[{ task: "Sum?", expected_answer: 7, success_criteria: [{ id: 1, description: "Says 7" }] }]],
    [[{ input: { prompt: "Sum?" }, expected: { answer: "7", behaviors: ["Says 7"] } }]],
    [[{ messages: [{ role: "user", content: "Sum?" }], ideal: "7", rubric: { sum: "Says 7" } }]],
    [[{ prompt: "Sum?", expected: "7", scorers: [{ type: "judge", name: "sum", criterion: "Says 7" }] }]],
    [CASE],
    [{ skills: ["a"], scenarios: [CASE], should_trigger: [{ query: "Other" }] }],
    [{ suite: { groups: [{ task: "Sums", tests: [CASE] }] } }],
    [{ evals: { sum: CASE } }],
  ])("is read from %j", ([content]) => {
    expect(read(content)).toMatchObject({
      cases: [{ prompt: "Sum?", expectedOutput: "7", assertions: ["Says 7"] }],
      warnings: [],
    });
  });

  it("keeps apart the ids of lists that each count from 1, and names a list that it passes over", () => {
    const list = [{ id: 1, ...CASE }];
    expect(read({ easy: list, hard: list }).cases.map(({ id }) => id)).toEqual(["1.1", "2.1"]);
    expect(read({ evals: list, drafts: list }).warnings).toEqual([
      expect.stringContaining('cases under "drafts"'),
    ]);
  });

  it.for([
    [{ type: "contains_phrase", phrase: "a", text: "Has a" }, { contains: "a" }],
    [
      { type: "not-contains", value: "a", critical: true },
      { notContains: "a", required: true },
    ],
    [{ type: "contains_pattern", pattern: "a|b" }, { matches: "a|b" }],
    [
      { type: "not_contains_pattern", pattern: "a|b" },
      { matches: "a|b", negated: true },
    ],
    [
      { type: "icontains", value: "a.b" },
      { matches: "a\\.b", flags: "i" },
    ],
    [
      { notContains: "a", case_sensitive: false },
      { matches: "a", flags: "i", negated: true },
    ],
    [{ type: "contains_any", terms: ["a+", "b"] }, { matches: "a\\+|b" }],
    [{ type: "contains-all", value: ["a", 1] }, { matches: "^(?=[^]*a)(?=[^]*1)" }],
    [
      { type: "not_contains", values: ["a", "b"] },
      { matches: "a|b", negated: true },
    ],
  ])("takes %j as an exact check", ([written, check]) => {
    expect(one({ assertions: [written] }).checks).toEqual([check]);
  });

  it("keeps the sense of what must not happen", () => {
    const fields = {
      assertions: [{ type: "not_contains", text: "TODO" }],
      must_not: ["Guessing"],
      must_not_contain: "x",
    };
    expect(one(fields)).toMatchObject({
      assertions: ['TODO {"type":"not_contains"}', "The agent avoids: Guessing"],
      checks: [{ notContains: "x" }],
    });
  });

  it("marks required assertions", () => {
    expect(
      one({ assertions: ["A", { text: "B", required: true }, { text: "C", required: false }] }),
    ).toMatchObject({
      assertions: ["A", "B", "C"],
      requiredAssertions: ["B"],
    });
  });

  it("skips a case that lacks an input or anything to grade, with its cause", () => {
    const { cases, skipped } = read([CASE, { ...CASE, files: ["/tmp/mine.csv"] }, { prompt: "Later" }]);
    expect([cases.length, ...skipped.map(({ reason }) => reason)]).toEqual([
      1,
      expect.stringContaining('case 2, files[0]: "/tmp/mine.csv" leaves its folder'),
      expect.stringContaining("case 3, assertions: nothing says"),
    ]);
  });

  it("does not hand the skill's own text to both arms as an input", () => {
    const files = { "SKILL.md": "", "references/a.md": "", "examples/b.md": "" };
    const { cases, warnings } = read([{ ...CASE, files: Object.keys(files) }], files);
    expect([cases[0].files, warnings]).toMatchObject([
      [{ path: "examples/b.md" }],
      [expect.stringContaining("own text")],
    ]);
  });

  it("reads exact checks that are kept apart from the assertions", () => {
    const executableAssertions = [{ type: "MUST_NOT_CONTAIN", value: "a" }];
    expect(one({ executableAssertions })).toMatchObject({
      assertions: ["Fine"],
      checks: [{ notContains: "a" }],
    });
  });

  it("skips a conversation or a test without a prompt, and refuses a file of nothing else", () => {
    const turn = { role: "user", content: "Hi" };
    const { cases, skipped } = read([CASE, { turns: [turn, turn] }, { type: "lint", path: "a.md" }]);
    expect([cases.length, ...skipped.map(({ reason }) => reason)]).toEqual([
      1,
      expect.stringContaining("case 2, turns: a case has one message"),
      expect.stringContaining('case 3, prompt: this is missing, and a test of the kind "lint"'),
    ]);
    expect(() => read([{ messages: [turn, turn], assertions: ["A"] }])).toThrow(
      "case 1, messages: a case has one message",
    );
  });

  it.for([[CASE], [{ scenarios: [CASE] }], [{ evals: { sum: CASE } }]])(
    "gets drafted cases added to %j",
    async ([content]) => {
      const root = folderWith({ "evals.json": content });
      const options = { path: join(root, "evals.json"), root, signal: new AbortController().signal };
      const model = scriptedModel([
        JSON.stringify({ evals: [{ prompt: "New", checks: [{ notMatches: "x" }] }] }),
      ]);
      const { text } = await draftCases(model, { name: "s", text: "" }, options);
      expect(parseSuite(Buffer.from(text), options.path, { root }).cases.map(({ prompt }) => prompt)).toEqual(
        ["Sum?", "New"],
      );
    },
  );
});

describe("what a case asks of the skill itself", () => {
  it.for([
    [{ should_trigger: false, expected_skill: "tide-tables" }, false],
    [{ expected_skill: null }, false],
    [{ shouldActivate: "no" }, false],
    [{ vendor: { expected_skill: null } }, false],
    [{ should_trigger: true }, true],
    [{ expected_skill: "Tide-Tables" }, true],
    [{ expected_skill: "another" }, undefined],
    [{ trigger: "a phrase" }, undefined],
    [{ should_not_trigger: true }, false],
    [{ should_trigger: ["tide-tables"], should_not_trigger: ["another"] }, true],
    [{ should_trigger: ["another"], should_not_trigger: ["tide-tables"] }, false],
    [{ should_trigger: ["another"] }, undefined],
    [{ should_trigger: [] }, false],
    [{ should_trigger: true, expected_skill: "its-old-name" }, true],
  ])("%j means that loading is %s", ([fields, expected]) => {
    expect(one(fields).load?.expected).toBe(expected);
  });

  it.for([
    ["Loads the skill", true, false],
    ["The agent read skills/tide-tables/SKILL.md before answering.", true, false],
    ["The `tide-tables` skill is triggered", true, false],
    ["Triggers on casual phrasing", true, false],
    ["Should trigger on casual phrasing. Should ask for the harbour.", undefined, true],
    ["Triggers a rebuild", undefined, true],
    ["Did NOT activate tide-tables", false, false],
    ["The skill should not be loaded", false, false],
    ["Reads SKILL.md and quotes its warning", true, true],
    ["Does not invoke the skill or run its script", false, true],
    ["Uses the skill's headline formula", undefined, true],
    ["Uses tide-tables for the heights", undefined, true],
    ["Loads the moon-phases skill", undefined, true],
    ["Does not use the skill to delete files", undefined, true],
    ["Skill asks about the harbour", undefined, true],
  ])("judges the loading in %j exactly", ([sentence, expected, isGraded]) => {
    const { load, assertions } = one({ assertions: [sentence] });
    expect([load?.expected, assertions]).toEqual([expected, isGraded ? [sentence] : []]);
  });

  it("expects a script to run, unless it is a model answer or another skill's", () => {
    expect(one({ expected_script: "scripts/a.py" }).scripts).toEqual(["scripts/a.py"]);
    expect(one({ expected_script: "b.py" }, { "evals/b.py": "" }).scripts).toBeUndefined();
    expect(one({ expected_script: "a.py", expected_skill: "another" }).scripts).toBeUndefined();
  });

  it("asks no skill to be used in a regression case", () => {
    const fields = { ...CASE, should_trigger: true, expected_script: "a.py" };
    expect(read([fields], {}, { regression: true }).cases).toMatchObject([
      { load: undefined, scripts: undefined },
    ]);
  });
});

describe("trigger queries as authors keep them", () => {
  const list = [
    { query: "a", should_trigger: true },
    { query: "b", should_trigger: false },
  ];

  it.for([
    { "trigger-eval.json": list },
    { "trigger_evals.json": { skill: "s", eval_set: list }, "trigger-results.json": {} },
    { "triggers.json": { should_trigger: ["a"], should_not_trigger: ["b"] } },
    { "eval_queries.json": { tests: { positive: [{ prompt: "a" }], negative: [{ prompt: "b" }] } } },
    {
      "queries.json": [
        { text: "x", input: "a", expected: true },
        { input: "b", expected: false },
      ],
    },
    { "evals.json": { evals: [CASE], trigger_tests: list } },
    {
      "evals.json": [
        { question: "a", expected_skill: "s" },
        { question: "b", expected_skill: "other" },
      ],
    },
    {
      "trigger-eval.json": [
        { query: "a", should_trigger: true, expected_skill: "s" },
        { query: "b", should_trigger: true, expected_skill: "other" },
      ],
    },
    {
      "trigger-eval.json": [
        { query: "a", should_trigger: true, expected_skill: "its-old-name" },
        { query: "b", should_trigger: false, expected_skill: null },
      ],
    },
    {
      "trigger-eval.json": [
        { query: "a", should_trigger: ["s"], should_not_trigger: ["other"] },
        { query: "b", should_trigger: ["other"], should_not_trigger: [] },
      ],
    },
  ])("are found in %j", (files) => {
    expect(findQueries(folderWith(files), { skill: "s" })).toEqual([
      { query: "a", shouldTrigger: true },
      { query: "b", shouldTrigger: false },
    ]);
  });

  it("are never handed to a run as inputs", () => {
    expect(one({ files: ["evals"] }, { "evals/trigger-eval.json": list }).files).toEqual([]);
  });
});
