import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutExclusions } from "./exclusions.ts";

test.each([
  ["Edits PDFs. Do NOT use for sheets (e.g. xlsx), or decks. Also signs.", "Edits PDFs. Also signs."],
  ["Edits PDFs (not for sheets) and signs them.", "Edits PDFs ( and signs them."],
  ["Don’t use this skill when\nthe file is a sheet; use for PDFs.", "use for PDFs."],
  ["DO NOT USE FOR: sheets; decks USE FOR: PDFs", "USE FOR: PDFs"],
  ["Edits PDFs. For sheets, see xlsx.", "Edits PDFs."],
  ["编辑文档。不适用于表格。支持签名", "编辑文档。 支持签名"],
  ["For any PDF, use this skill. Fixes file not found. Never use eval.", undefined],
])("%s", (description, kept = description) => {
  expect(withoutExclusions(description).replace(/ +/g, " ").trim()).toBe(kept);
});

test("what comes before an exclusion is kept, whatever follows", () => {
  const rest = fc.string({ unit: fc.constantFrom("(", ")", ". ", "not for ", "a", "\n"), size: "medium" });
  fc.assert(
    fc.property(rest, (text) => withoutExclusions(`Edits PDFs. Not for ${text}`).startsWith("Edits PDFs.")),
    { seed: 1 },
  );
});
