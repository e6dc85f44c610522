import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readQueries } from "./queries.ts";
import { casesDigest, parseSuite, readSuite } from "./suite.ts";

function read(content, files = {}, options = {}) {
  const raw = typeof content === "string" || content instanceof Uint8Array;
  const root = scratchFolder({
    "evals/evals.json": raw ? content : JSON.stringify(content, null, 2),
    ...files,
  });
  return readSuite(join(root, "evals/evals.json"), { root, ...options });
}
const one = (fields, files = {}) =>
  read({ evals: [{ id: "a", prompt: "Do it.", ...fields }] }, files).cases[0];
const CLEAN = {
  skill_name: "s",
  evals: [{ id: 1, prompt: "Café?", expected_output: "Oui", assertions: ["Short"] }],
};

describe("eval files as authors write them", () => {
  it("reads the standard form", () => {
    expect(read(CLEAN)).toEqual({
      warnings: [],
      cases: [
        {
          id: "1",
          prompt: "Café?",
          expectedOutput: "Oui",
          assertions: ["Short"],
          checks: [],
          files: [],
          workspace: "empty",
          modelWritten: false,
        },
      ],
    });
  });

  it.for([
    ["a byte-order mark and CRLF", `\ufeff${JSON.stringify(CLEAN, null, 2).replaceAll("\n", "\r\n")}`],
    [
      "comments and trailing commas",
      '// mine\n{"evals": [{"prompt": "Café?", "expected_output": "Oui", "assertions": ["Short",],},]}',
    ],
    ["a bare list", CLEAN.evals],
    [
      "other spellings",
      { test_cases: [{ Query: "Café?", expectedOutput: "Oui", expectations: "Short", files: null }] },
    ],
    [
      "objects for assertions",
      [{ ...CLEAN.evals[0], assertions: [{ id: "x", text: "Short", type: "semantic" }] }],
    ],
  ])("gives the same cases with %s", ([, content]) => {
    expect(casesDigest(read(content).cases)).toBe(casesDigest(read(CLEAN).cases));
  });

  it("grades the expected output only when there is nothing else", () => {
    expect(one({ expected_output: "A chart" }).assertions).toEqual(["A chart"]);
    expect(one({ expected_output: "A chart", checks: [{ contains: "x" }] }).assertions).toEqual([]);
  });

  it("takes exact checks from wherever they stand, and gives the grader the rest whole", () => {
    const { checks, assertions } = one({
      assertions: [
        { type: "contains", value: 42 },
        { type: "file_exists", path: "a.md" },
      ],
      checks: [{ not_contains: "TODO", file: "out\\a.md" }, { matches: "(?i)^done" }, { command: "true" }],
    });
    expect(checks).toEqual([
      { contains: "42" },
      { notContains: "TODO", file: "out/a.md" },
      { matches: "^done", flags: "i" },
      { command: "true" },
    ]);
    expect(assertions).toEqual(['{"type":"file_exists","path":"a.md"}']);
  });

  it("names the fields that it does not read", () => {
    const { warnings } = read([{ ...CLEAN.evals[0], name: "label", scorers: [] }]);
    expect(warnings).toEqual([expect.stringContaining('does not read "scorers" in a case')]);
  });

  it("puts regression cases in their own, their file's or their file name's category", () => {
    const categories = (content) =>
      read(content, {}, { regression: true }).cases.map(({ id, category }) => [id, category]);
    const evals = [CLEAN.evals[0], { ...CLEAN.evals[0], id: 2, category: "git" }];
    expect(categories({ category: "style", evals })).toEqual([
      ["evals/1", "style"],
      ["evals/2", "git"],
    ]);
    expect(categories(CLEAN)).toEqual([["evals/1", "evals"]]);
    expect(read({ evals }).cases[1].category).toBeUndefined();
  });
});

describe("input files", () => {
  const files = { "evals/files/a.csv": "1", "evals/files/deep/b.csv": "2" };
  const places = (fields) => one({ assertions: ["ok"], ...fields }, files).files.map(({ path }) => path);

  it.for(["evals/files/a.csv", "files/a.csv", ".\\evals\\files\\a.csv", "skills/s/evals/files/a.csv"])(
    "finds %s",
    (path) => {
      expect(places({ files: [path] })).toEqual(["a.csv"]);
    },
  );

  it("keeps the path that the prompt uses, and takes folders and inline files", () => {
    expect(places({ prompt: "Sum evals/files/a.csv", files: ["evals/files/a.csv"] })).toEqual([
      "evals/files/a.csv",
    ]);
    expect(places({ files: ["evals/files/", { path: "c.txt", content: "3" }] })).toEqual([
      "a.csv",
      "deep/b.csv",
      "c.txt",
    ]);
  });

  it("never hands over the cases themselves, or a file from outside", () => {
    expect(places({ files: ["evals"] })).toEqual(["files/a.csv", "files/deep/b.csv"]);
    expect(() => places({ files: ["evals/evals.json"] })).toThrow("holds the answers");
    const root = scratchFolder({ "evals.json": '[{"prompt": "p", "assertions": ["a"], "files": ["link"]}]' });
    symlinkSync(scratchFolder({ private: "x" }), join(root, "link"));
    expect(() => readSuite(join(root, "evals.json"), { root })).toThrow('case 1, files[0]: "link" links out');
  });

  it("refuses a command that needs a file of evals/ which the case does not bring", () => {
    const checks = [{ command: "python3 ./evals/check.py out.txt" }];
    const script = { "evals/check.py": "" };
    expect(() => one({ checks }, script)).toThrow('case a, checks: a command cannot reach "evals/check.py"');
    expect(one({ checks, files: ["evals/check.py"] }, script).files).toMatchObject([
      { path: "evals/check.py" },
    ]);
  });

  it("changes the digest when an input changes", () => {
    const digest = (text) => casesDigest([one({ assertions: ["ok"], files: ["a"] }, { a: text })]);
    expect(digest("1")).not.toBe(digest("2"));
  });
});

describe("a broken eval file", () => {
  it.for([
    [{ prompt: undefined }, ":3: case a, prompt: this is missing"],
    [{}, "case a, assertions: nothing says what a good result is"],
    [{ assertions: ["ok", 7] }, ":8: case a, assertions[1]: expected a sentence"],
    [{ checks: [{ contians: "x" }] }, 'case a, checks[0]: "contians" is no check'],
    [{ assertions: [{ text: null, required: true }] }, "case a, assertions[0]: this is empty"],
    [{ assertions: [{ contians: "x" }] }, 'case a, assertions[0]: "contians" is no check'],
    [{ assertions: [{ matches: "(" }] }, "case a, assertions[0]: Invalid regular expression"],
    [{ expectations: [{ type: "regex", value: "(" }] }, "expectations[0]: Invalid regular expression"],
    [{ assertions: [{ name: "n", contains: "x", flie: "a" }] }, '"flie" is no check'],
    [{ assertions: [{ contains: "x", file: "../y" }] }, "leaves its folder"],
    [{ checks: [{ contains: "" }] }, "case a, checks[0]: a check needs"],
    [{ checks: [{ contains: "x", matches: "y" }] }, "Split this one"],
    [{ checks: [{ matches: "(" }] }, "case a, checks[0]: Invalid regular expression"],
    [{ checks: [{ matches: "\bword" }] }, "is a backspace"],
    [{ checks: [{ contains: "x", file: "../y" }] }, 'case a, checks[0].file: "../y" leaves its folder'],
    [{ assertions: ["ok"], files: ["/tmp/x"] }, 'case a, files[0]: "/tmp/x" leaves its folder'],
    [{ assertions: ["ok"], files: ["gone.csv"] }, 'case a, files[0]: there is no "gone.csv"'],
    [{ assertions: ["ok"], workspace: "home" }, 'case a, workspace: expected "repo"'],
  ])("names the case and field of %j", ([fields, message]) => {
    expect(() => one(fields)).toThrow(message);
  });

  it.for([
    ["", "the file is empty"],
    ["```json\n[]\n```", "inside a Markdown fence"],
    ['{"evals": [\n{"prompt": "a" "x": 1}]}', ":2: this is not JSON (comma expected)"],
    ['[{"checks": [{"contains": "a",\n"contains": "b"}]}]', ':2: "contains" appears twice'],
    [{ skill_name: "s" }, 'expected a list under "evals"'],
    [[CLEAN.evals[0], CLEAN.evals[0]], "case 1, id: another case has this id"],
    [Buffer.from("\ufeff[]", "utf16le"), "Save it as UTF-8"],
    ["[".repeat(100_000), "nested too deeply"],
    [" ".repeat(5_000_000), "at most 4 MiB"],
  ])("says what is wrong with the whole (%#)", ([content, message]) => {
    expect(() => read(content)).toThrow(message);
  });

  it("is always read or refused with its own error", () => {
    const root = scratchFolder();
    const keys = [
      "id",
      "prompt",
      "files",
      "assertions",
      "checks",
      "contains",
      "matches",
      "type",
      "value",
      "__proto__",
    ];
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.jsonValue({ maxDepth: 0 }),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom(...keys), tie("value")),
      ),
    }));
    const documents = fc
      .dictionary(fc.constantFrom(...keys), value)
      .map((fields) => JSON.stringify([{ prompt: "p", ...fields }]));
    fc.assert(
      fc.property(fc.oneof(documents, fc.json(), fc.string()), (text) => {
        try {
          for (const { assertions, checks } of parseSuite(Buffer.from(text), join(root, "e.json"), { root })
            .cases)
            expect(assertions.length + checks.length).toBeGreaterThan(0);
        } catch (error) {
          expect(error.code).toBe("broken-evals");
        }
      }),
      { numRuns: 500 },
    );
  });

  it("keeps any prompt word for word", () => {
    const root = scratchFolder();
    fc.assert(
      fc.property(
        fc.string({ unit: "binary" }).filter((text) => text.trim() !== ""),
        (prompt) => {
          const bytes = Buffer.from(JSON.stringify([{ prompt, assertions: [prompt] }]));
          expect(parseSuite(bytes, join(root, "e.json"), { root }).cases).toMatchObject([
            { prompt, assertions: [prompt] },
          ]);
        },
      ),
    );
  });
});

describe("trigger queries", () => {
  const queries = (content) =>
    readQueries(join(scratchFolder({ "q.json": JSON.stringify(content) }), "q.json"));

  it("reads the flag as a boolean or a word, and never guesses a missing one", () => {
    expect(
      queries([
        { query: "a", should_trigger: true },
        { prompt: "b", shouldTrigger: "false" },
      ]),
    ).toEqual([
      { query: "a", shouldTrigger: true },
      { query: "b", shouldTrigger: false },
    ]);
    expect(() => queries([{ query: "a" }])).toThrow("query 1, should_trigger: expected true or false");
  });
});
