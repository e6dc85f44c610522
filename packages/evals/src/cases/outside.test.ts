import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { findQueries } from "./queries.ts";
import { readSuite } from "./suite.ts";

function read(content, files = {}) {
  const root = scratchFolder({ "evals/evals.json": JSON.stringify(content), ...files });
  return readSuite(join(root, "evals/evals.json"), { root, skill: "tide-tables" });
}
const prompt = "When is high water?";
const CASE = { prompt, assertions: ["Gives a time"] };

describe("criteria in an author's own places", () => {
  const assertionsOf = (fields) => read([{ prompt, ...fields }]).cases[0].assertions;

  it.for(["fail", "failure_conditions", "failureMode"])("grades %s as what must not happen", (key) => {
    expect(assertionsOf({ ...CASE, [key]: ["Does not name the harbour"] })).toEqual([
      "Gives a time",
      "The run is free of this fault: Does not name the harbour",
    ]);
  });

  it("names a flag called fail, and does not grade it", () => {
    expect(read([{ ...CASE, fail: false }])).toMatchObject({
      cases: [{ assertions: ["Gives a time"] }],
      warnings: [expect.stringContaining('"fail"')],
    });
  });

  it("grades a list of expected things where there are no assertions", () => {
    const lists = { expected_warnings: ["spring tide"], expected_subskills: ["moon"] };
    expect(assertionsOf(lists)).toEqual(['The work meets this item of "expected_warnings": spring tide']);
    expect(assertionsOf({ ...CASE, ...lists })).toEqual(["Gives a time"]);
  });

  it("still grades the expected output beside criteria that silence would meet", () => {
    expect(assertionsOf({ expected_output: "Noon", must_not: ["Guessing"] })).toEqual([
      "The agent avoids: Guessing",
      "Noon",
    ]);
  });

  it("reads criteria from a section of the case", () => {
    expect(assertionsOf({ execution: { assertions: ["Gives a time"] } })).toEqual(["Gives a time"]);
  });

  it("counts a criterion once that is written under two keys", () => {
    expect(assertionsOf({ ...CASE, expectations: ["Gives a time", "Brief"] })).toEqual([
      "Gives a time",
      "Brief",
    ]);
  });

  it("adds the file's shared criteria to each case of the skill's own", () => {
    const evals = [CASE, { prompt, expected_output: "Noon" }, { ...CASE, should_trigger: false }];
    expect(read({ shared_assertions: ["In metres"], evals }).cases.map((each) => each.assertions)).toEqual([
      ["Gives a time", "In metres"],
      ["In metres", "Noon"],
      ["Gives a time"],
    ]);
  });

  it("names the unread keys of a case that has nothing to grade", () => {
    expect(() => read([{ prompt, hopes: "A time" }])).toThrow('"checks". Metier does not read "hopes".');
  });
});

describe("a case that names the skill to load", () => {
  it.for([
    ["tide-tables", true],
    ["moon-phases", undefined],
    ["no", false],
  ])("takes expected_activation %j as %s", ([name, expected]) => {
    expect(read([{ ...CASE, expected_activation: name }]).cases[0].load?.expected).toBe(expected);
  });

  it.for([
    ["expected_skill", true],
    ["forbidden_skill", false],
  ])("checks an assertion of the type %s exactly", ([type, expected]) => {
    const assertions = ["Gives a time", { type, value: "tide-tables" }];
    expect(read([{ prompt, assertions }]).cases).toMatchObject([
      { assertions: ["Gives a time"], load: { expected } },
    ]);
  });

  it("does not take another skill's trigger for its own", () => {
    const evals = ["tide-tables", "moon-phases"].map((skill) => ({ ...CASE, skill, should_trigger: true }));
    expect(read(evals).cases.map(({ load }) => load?.expected)).toEqual([true, undefined]);
    const queries = findQueries(scratchFolder({ "evals.json": JSON.stringify(evals) }), {
      skill: "tide-tables",
    });
    expect(queries.map(({ shouldTrigger }) => shouldTrigger)).toEqual([true, false]);
  });
});

describe("fixtures", () => {
  const files = { "evals/fixtures/port/log/may.csv": "1", "evals/fixtures/moon.txt": "2" };
  const places = (fields) => read([{ ...CASE, ...fields }], files).cases[0].files.map(({ path }) => path);

  it.for([
    [{ fixture_dir: "evals/fixtures/port" }, ["log/may.csv"]],
    [{ fixture: "port" }, ["log/may.csv"]],
    [{ fixture: { path: "evals/fixtures/port/" } }, ["log/may.csv"]],
    [{ fixtures: ["fixtures/moon.txt"] }, ["moon.txt"]],
    [{ fixture: "port", prompt: "Sum port/log/may.csv" }, ["port/log/may.csv"]],
    [
      { fixture: "evals/fixtures/port", prompt: "See evals/fixtures/port" },
      ["evals/fixtures/port/log/may.csv"],
    ],
    [{ files: ["D:\\me\\tide-tables\\evals\\fixtures\\moon.txt"] }, ["moon.txt"]],
    [{ files: ["/home/me/tide-tables/evals/fixtures/moon.txt"] }, ["moon.txt"]],
  ])("%j starts the workspace with %j", ([fields, expected]) => {
    expect(places(fields)).toEqual(expected);
  });

  it.for([
    ["evals/fixtures/gone", 'case 1, fixture: there is no "evals/fixtures/gone"'],
    ["../elsewhere", "leaves its folder"],
    ["/home/me/evals/../../secret", "leaves its folder"],
  ])("does not run a case whose fixture is %s", ([fixture, message]) => {
    expect(() => places({ fixture })).toThrow(message);
  });

  it("does not hand over the skill's own text", () => {
    expect(read([{ ...CASE, fixture: "SKILL.md" }], { "SKILL.md": "" }).cases[0].files).toEqual([]);
  });

  it("keeps a setup from the agent, and says what to do instead", () => {
    const { cases, warnings } = read([{ ...CASE, setup: ["touch gauge.csv"] }]);
    expect(JSON.stringify(cases)).not.toContain("gauge");
    expect(warnings.at(-1)).toContain(
      'a "setup" is never run, so its case may lack what it needs. Give that in',
    );
  });

  it("names a fixture that is only described, and the command that would build one", () => {
    const evals = [
      { ...CASE, fixture: "A harbour with two gauges" },
      { ...CASE, fixture: { path: "port", build: "make" } },
    ];
    expect(read(evals, files).warnings).toEqual([expect.stringContaining('"fixture", "fixture.build"')]);
  });
});
