import { reportOf } from "@metier/evals";
import { memoryVerdicts } from "@metier/store";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { reportOn } from "./report.ts";

const folders = { projectRoot: "/home/ada/shop", home: { user: "/home/ada" } };
const markdown = new MarkdownIt({ html: true, linkify: true });

/** A verdict and its store, with `text` wherever a skill's author or a model has a say. */
function saying(text, cases = 1) {
  const ids = Array.from({ length: cases }, (_, index) => `${text} ${index}`);
  const runs = ids.flatMap((caseId) =>
    ["baseline", "candidate"].map((arm) => ({
      ...{ caseId, arm, repeat: 1, status: "failed", score: 0.5, loaded: true },
      ...{ tokens: 9, graderTokens: 0, durationMs: 9, problem: text },
      grades: [{ criterion: text, by: "model", passed: false, evidence: text }],
      files: [{ path: text, text }],
      transcript: [{ role: "assistant", content: text, toolCalls: [{ name: text, arguments: text }] }],
    })),
  );
  const store = memoryVerdicts();
  for (const run of runs) store.putRun("v", `${run.arm}:1:${run.caseId}`, run, run);
  const verdict = {
    ...reportOf(
      ids.map((id) => ({ id, prompt: text })),
      runs,
    ),
    ...{ id: `a${text}`, verdictId: "v", outcome: "measured", model: text, repeats: 1, maxRepeats: 1 },
    ...{ against: { kind: "ref", ref: text }, createdAt: "2026-01-02", skipped: [], warnings: [text] },
  };
  return (format) => reportOn([verdict, { id: "b", error: { message: text } }], format, folders, store);
}

const PIECES = [
  ..."`*_~[]()<>|\\#!&-+=:\"' \n\r\ta1.",
  ...[
    "```",
    "</details>",
    "<img src=x>",
    "&amp;",
    "http://a.example",
    "www.a.com",
    "@ada",
    "\n\n",
    "1. ",
    "---",
  ],
];
const awkward = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((parts) => parts.join(""));
const tagsOf = (html) => html.match(/<[^>]*>/g).filter((tag) => !/^<\/?code>$/.test(tag));

test.each([
  ["markdown", (text) => markdown.render(text)],
  ["html", (text) => text],
])("text adds no element to a report in %s", (format, render) => {
  const plain = tagsOf(render(saying("x")(format)));
  const property = fc.property(
    awkward.filter((text) => text.trim() !== ""),
    (text) => {
      expect(tagsOf(render(saying(text)(format)))).toEqual(plain);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("Markdown shows text as it is, and mentions nobody", () => {
  const html = markdown.render(saying("Ask @ada for *a|b* and `c`")("markdown"));
  expect(html).toContain("<td>Ask <code>@ada</code> for <code>*a|b*</code> and <code>`c`</code></td>");
});

test.each(["markdown", "html"])("a report in %s has no credential, and no path of this machine", (format) => {
  const report = saying("token: zq81LmPx03Vb in /home/ada/shop/a.md or /home/ada/b.md")(format);
  expect(report).not.toMatch(/zq81|\/home/);
  expect(report).toMatch(/\[masked\]`? in a\.md or `?~\/b\.md/);
});

test("Markdown that would not fit in a comment keeps the recommendations, and says what it left out", () => {
  const report = saying("word ".repeat(30), 200)("markdown");
  expect(report.length).toBeLessThan(65_536);
  expect(report).toMatch(/: review.*b: no verdict.*Details are left out/s);
});
