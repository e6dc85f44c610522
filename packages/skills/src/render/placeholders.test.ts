// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the placeholders under test
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pluginReferences, pluginRootOf } from "./plugin-root.ts";
import { renderSkill } from "./render.ts";

const skill = (fields = {}) => ({ id: "fix", path: "/s/fix/SKILL.md", arguments: [], ...fields });
const filled = (body, options, fields) =>
  /^.*\n([\s\S]*?)\n\nSkill folder/.exec(renderSkill(skill(fields), { body }, options).text)[1];
const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;

test.each([
  ["Move $0 from $1 to $2.", "Move a from b to c."],
  ["Fix issue #$1 with priority $2.", "Fix issue #a with priority b."],
  ["Read `src/$1/index.ts`, but keep \\$2.", "Read `src/a/index.ts`, but keep $2."],
  ["Review $1. The plan costs $2 a month, or $20.", "Review a. The plan costs $2 a month, or $20."],
  ["Review $1. The free tier is $0.", "Review a. The free tier is $0."],
  ["Review $1 and $7.", "Review a and $7."],
  [fenced("bash", "gh pr view $1 | awk '{print $2}'"), fenced("bash", "gh pr view a | awk '{print $2}'")],
])("a skill that plainly expects arguments gets them: %s", (body, expected) => {
  expect(filled(body, { arguments: "a b c" })).toBe(expected);
  expect(filled(body, {})).toBe(body);
});

test.each([
  "It costs $1.",
  "Offer $1-3M, or $1/day, or $1 per seat.",
  "| Plan | Monthly |\n| Hobby | $0 |",
  "The step from $1 to $0 matters.\nTry $90.\nThen $99.\nThen $100.",
  "Query with `select * from users where id = $1`.",
  "Groups are `$1, $2`.",
  fenced("sql", "DELETE FROM t USING $1"),
  fenced("swift", "items.map { $0 }"),
  fenced("bash", '#!/bin/sh\necho "$1"'),
  fenced("sh", 'greet() {\n  echo "$1"\n}'),
])("prices and a program's own arguments stay: %s", (body) => {
  expect(filled(body, { arguments: "a b c" })).toBe(body);
});

test("a command expects arguments, whatever it speaks of", () => {
  const body = "Estimate the cost of $1, and pay attention to $2.";
  expect(filled(body, { arguments: "a b" }, { command: true })).toBe(
    "Estimate the cost of a, and pay attention to b.",
  );
});

test("prices stay in a skill that declares arguments too, which may use them in any code", () => {
  const body = `Quote $1 at $2/month.\n${fenced("python", 'open("$2")')}`;
  expect(filled(body, { arguments: "a b" }, { argumentHint: "[x] [y]" })).toBe(
    `Quote a at $2/month.\n${fenced("python", 'open("b")')}`,
  );
});

test("an argument is filled on whichever page it falls", () => {
  fc.assert(
    fc.property(fc.integer({ min: 20, max: 90 }), (pageSize) => {
      const body = "Open $1 now.\nIt costs $1.\n".repeat(6);
      const render = (page) => renderSkill(skill(), { body }, { arguments: "X", page, pageSize });
      const text = Array.from({ length: render(1).pages }, (_, index) => render(index + 1).text).join("");
      expect([text.match(/X/g).length, text.match(/\$1/g).length]).toEqual([6, 6]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("the plugin's and the project's folders are filled in where they are known", () => {
  const body = '${CLAUDE_PLUGIN_ROOT}/a "$CLAUDE_PROJECT_DIR"/b ${CLAUDE_PROJECT_DIR:-.}/c';
  expect(filled(body, { projectRoot: "/p" }, { plugin: { name: "kit", root: "/kit" } })).toBe(
    '/kit/a "/p"/b /p/c',
  );
  expect(filled(body, {})).toBe(body);
});

test("a plugin's root is found by its manifest, or by a file that the skill names", () => {
  const root = scratchFolder({ "kit/.claude-plugin/plugin.json": "{}", "bare/bin/run": "" });
  const body = "Run ${CLAUDE_PLUGIN_ROOT}/bin/run.";
  const rootOf = (folder) => pluginRootOf({ path: join(root, folder, "skills/fix/SKILL.md") }, body);
  expect(["kit", "bare", "none"].map(rootOf)).toEqual([join(root, "kit"), join(root, "bare"), undefined]);
  expect(pluginReferences(`${body} "$CLAUDE_PLUGIN_ROOT"/a.sh`).map(({ path }) => path)).toEqual([
    "bin/run",
    "a.sh",
  ]);
});

test("a name in capitals is filled in when the user gives it a value, as in Codex's prompts", () => {
  const body = "Stage $FILES as $PR_TITLE in $HOME, and keep \\$FILES and $FILES_DIR.";
  expect(filled(body, { arguments: 'FILES=a.ts PR_TITLE="Add $FILES" url?HOME=x' })).toBe(
    "Stage a.ts as Add $FILES in $HOME, and keep $FILES and $FILES_DIR.",
  );
});
