import fc from "fast-check";
import { expect, test } from "vitest";
import { formatEvidence, NO_EVIDENCE, parseEvidence, withContent, withVerdict } from "./format.ts";

const verdict = (id, createdAt = "2026-01-01") => ({
  id,
  content: "a",
  baseline: null,
  cases: "c",
  recommendation: "review",
  createdAt,
});
const listing = (...contents) =>
  contents.reduce((each, [content, status]) => withContent(each, content, status), NO_EVIDENCE);

test("what is written is read back, with CRLF or laid out by a formatter, and is written the same again", () => {
  const content = fc.tuple(
    fc.string().map((text) => `sha256:${text}`),
    fc.constantFrom("trial", "promoted"),
  );
  fc.assert(
    fc.property(
      fc.string({ unit: "binary" }),
      fc.array(content),
      fc.array(fc.string()),
      (skill, contents, ids) => {
        const text = formatEvidence(
          ids.map((id) => verdict(id)).reduce(withVerdict, { ...listing(...contents), skill }),
        );
        for (const saved of [
          text,
          text.replaceAll("\n", "\r\n"),
          JSON.stringify(JSON.parse(text), null, "\t"),
        ])
          expect(formatEvidence(parseEvidence(saved))).toBe(text);
      },
    ),
  );
});

test("any other text is a fault, never an error", () => {
  const line = fc.oneof(fc.string(), fc.json(), fc.constantFrom("<<<<<<< HEAD", "=======", ">>>>>>> main"));
  fc.assert(fc.property(fc.array(line), (lines) => parseEvidence(lines.join("\n")).fault !== undefined));
});

test("verdicts have one order, however they arrived", () => {
  const verdicts = [verdict("b"), verdict("c", "2025-01-01"), verdict("a")];
  const ids = (each) => each.reduce(withVerdict, NO_EVIDENCE).verdicts.map(({ id }) => id);
  expect([ids(verdicts), ids([...verdicts, ...verdicts].reverse())]).toEqual(Array(2).fill(["c", "a", "b"]));
});

test("a long run of trials keeps the file small, and its promoted content in it", () => {
  const { contents } = listing(
    ["old", "promoted"],
    ...Array.from({ length: 80 }, (_, n) => [`t${n}`, "trial"]),
  );
  expect([contents.size, [...contents].at(0), [...contents].at(-1)]).toEqual([
    50,
    ["old", "promoted"],
    ["t79", "trial"],
  ]);
});

test("a conflict keeps both sides, and a content that either calls a trial is one", () => {
  const [ours, theirs] = [
    listing(["a", "promoted"], ["b", "trial"]),
    listing(["b", "promoted"], ["c", "promoted"]),
  ];
  const [mine, yours] = [withVerdict(ours, verdict("x")), withVerdict(theirs, verdict("y"))].map(
    formatEvidence,
  );
  const merged = parseEvidence(`<<<<<<< HEAD\n${mine}||||||| base\nolder\n=======\n${yours}>>>>>>> main\n`);
  expect(merged).toMatchObject({ fault: "conflict", verdicts: [{ id: "x" }, { id: "y" }] });
  expect(Object.fromEntries(merged.contents)).toEqual({ a: "promoted", b: "trial", c: "promoted" });
});
