import { scratchFolder } from "@metier/testkit";
import { expect, test } from "vitest";
import { readForms, writeForms } from "./eval-file.ts";

const read = (text) => readForms(Buffer.from(text), "evals.json");
function edited(text, change) {
  const forms = JSON.parse(JSON.stringify(read(text)));
  return writeForms(Buffer.from(text), "evals.json", change(forms) ?? forms, { root: scratchFolder() });
}
const blank = { prompt: "New", criteria: [{ kind: "contains", text: "x" }], files: [] };

const FOREIGN = `\uFEFF{\r
\t"seed": 12345678901234567890, // too large for a double\r
\t"tests": [\r
\t\t{\r
\t\t\t"name": "first", "question": ["Line one", "Line two"], "ground_truth": "A table",\r
\t\t\t"expected_skill": "notes", "timeout": 30,\r
\t\t\t"must_include": ["a total"],\r
\t\t\t"rubric": [\r
\t\t\t\t{"criterion": "Is brief", "weight": 2}, // the main one\r
\t\t\t\t{"type": "contains", "value": "Total", "id": "c2"},\r
\t\t\t\t{"type": "contains_any", "terms": ["a", "b"]}\r
\t\t\t]\r
\t\t}\r
\t]\r
}\r
`;

test("another tool's file is shown as a form, and saved unchanged to the byte", () => {
  expect(read(FOREIGN)).toMatchObject([
    {
      id: "first",
      prompt: "Line one\nLine two",
      expected: "A table",
      criteria: [
        { kind: "assertion", text: "The work includes: a total", editable: "text" },
        { kind: "assertion", text: "Is brief", editable: "text" },
        { kind: "contains", text: "Total", editable: "text" },
        { kind: "matches", text: "a|b", editable: "nothing" },
      ],
      kept: [{ name: "name" }, { name: "expected_skill" }, { name: "timeout", value: "30" }],
    },
  ]);
  expect(edited(FOREIGN, () => {})).toBe(FOREIGN);
});

test("an edit changes its own words alone, under the author's keys", () => {
  const text = edited(FOREIGN, ([first]) => {
    first.expected = "A list";
    first.criteria[0].text = "The work includes: a sum";
    first.criteria[1].text = "Is short";
    first.criteria[2].text = "Sum";
  });
  expect(text).toBe(
    FOREIGN.replace("A table", "A list")
      .replace("a total", "a sum")
      .replace("brief", "short")
      .replace("Total", "Sum"),
  );
});

test("a removal leaves its neighbour's comment, and an addition has the file's line ends", () => {
  const text = edited(FOREIGN, ([first]) => [{ ...first, criteria: first.criteria.slice(0, 2) }, blank]);
  expect(text).toContain('{"criterion": "Is brief", "weight": 2} // the main one\r\n\t\t\t]');
  expect(text).toContain("12345678901234567890");
  expect(text).not.toMatch(/[^\r]\n/);
  expect(read(text).map(({ id }) => id)).toEqual(["first", "2"]);
});

test("every part of a case in Metier's own form can change", () => {
  const checks = [{ matches: "a", flags: "i", weight: 3 }, { contains: "b" }];
  const own = { id: 7, author: "model", prompt: "P", files: { "a.txt": "A" }, checks, assertions: ["S"] };
  const text = edited(JSON.stringify({ evals: [own] }), ([form]) => [
    {
      ...form,
      load: "must",
      inRepository: true,
      modelWritten: false,
      files: [{ ...form.files[0], content: "B" }],
      criteria: [
        { ...form.criteria[0], kind: "notContains", file: "out.md" },
        { ...form.criteria[2], required: true },
        { kind: "command", text: "true" },
      ],
    },
  ]);
  expect(JSON.parse(text).evals).toEqual([
    {
      id: 7,
      prompt: "P",
      should_trigger: true,
      workspace: "repo",
      files: [{ path: "a.txt", content: "B" }],
      checks: [{ notContains: "a", file: "out.md", weight: 3 }, { command: "true" }],
      assertions: [{ text: "S", required: true }],
    },
  ]);
});

const cases = ["A", "B", "C"].map((prompt) => ({ prompt, assertions: ["x y", "y z"] }));
test.each([
  ["a list", cases],
  ["cases by name", { cases: Object.fromEntries(cases.map((each) => [each.prompt, each])) }],
  ["a single case", cases[0]],
  ["no case", { evals: [] }],
])("any of the cases of %s can be removed while one is added", (_, value) => {
  for (const text of [JSON.stringify(value), JSON.stringify(value, null, 4)])
    for (let bits = 0; bits < 8; bits++) {
      const isKept = (_, index) => bits & (1 << index);
      const saved = edited(text, (forms) => [...forms.filter(isKept), blank]);
      JSON.parse(saved);
      expect(read(saved).map(({ prompt }) => prompt)).toEqual(
        [...read(text).filter(isKept), blank].map(({ prompt }) => prompt),
      );
    }
});

test("a form that could not run, or that the file's shape cannot hold, is refused", () => {
  const pattern = { ...blank, criteria: [{ kind: "matches", text: "(" }] };
  expect(() => edited("[]", () => [pattern])).toThrow(/case 1, checks\[0\]: Invalid regular expression/);
  const scored = JSON.stringify([{ prompt: "P", scorers: [{ criterion: "Is kind" }] }]);
  expect(() => edited(scored, ([form]) => void form.criteria.push(blank.criteria[0]))).toThrow("file itself");
});
