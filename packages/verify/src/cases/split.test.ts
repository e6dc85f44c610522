import { expect, it } from "vitest";
import { caseKey, splitCases } from "./split.ts";

const casesOf = (count, fields = () => ({})) =>
  Array.from({ length: count }, (_, id) => ({ id, prompt: `Task ${id}`, files: [], ...fields(id) }));
const prompts = (cases) => cases.map(({ prompt }) => prompt).sort();
const none = new Set();

it.each([
  [5, undefined],
  [6, 4],
  [8, 4],
  [21, 11],
])("of %i cases holds out %s", (count, held) => {
  expect(splitCases(casesOf(count), none)?.heldOut.length).toBe(held);
});

it("holds out the same cases, however they are ordered and numbered", () => {
  const renumbered = casesOf(20)
    .reverse()
    .map((each, id) => ({ ...each, id }));
  expect(prompts(splitCases(renumbered, none).heldOut)).toEqual(
    prompts(splitCases(casesOf(20), none).heldOut),
  );
});

it("keeps cases with one task on one side, and tells tasks apart by their files", () => {
  const twins = casesOf(16, (id) => ({ prompt: id < 8 ? `Task ${id}` : ` task  ${id - 8}` }));
  const { heldOut } = splitCases(twins, none);
  expect(new Set(heldOut.map(({ id }) => id % 8)).size).toBe(heldOut.length / 2);
  const byFile = casesOf(8, (id) => ({ prompt: "Review it", files: [{ bytes: Buffer.from([id]) }] }));
  expect(splitCases(byFile, none).heldOut).toHaveLength(4);
});

it("gives each side its share of the cases that must not load the skill", () => {
  const { heldOut } = splitCases(
    casesOf(20, (id) => ({ load: { expected: id >= 4 } })),
    none,
  );
  expect(heldOut.filter(({ load }) => !load.expected)).toHaveLength(2);
});

it("never holds out a case that the skill was tuned on, as cases are added", () => {
  const tuned = new Set(splitCases(casesOf(10), none).working.map(caseKey));
  for (let count = 10; count < 40; count++)
    expect(splitCases(casesOf(count), tuned).heldOut.filter((each) => tuned.has(caseKey(each)))).toEqual([]);
});
