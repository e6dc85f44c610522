import { expect, test } from "vitest";
import { readRule } from "./instruction-files.ts";

const FILES = ["a.ts", "src/a.ts", "src/a.test.ts", "web/src/b.css"];

test.each([
  ["[src/**/*.css, **/*.ts]", ["a.ts", "src/a.ts", "src/a.test.ts"]],
  ['[*.{css,less}, "/a.ts"]', ["a.ts", "web/src/b.css"]],
  ['"web/**", "*.test.ts"', ["src/a.test.ts", "web/src/b.css"]],
  ['\n  - "src/**/*.ts"\n  - "!**/*.test.ts"', ["src/a.ts"]],
  ['\n  - "**"\n  - "!*.ts"', ["web/src/b.css"]],
  ["src/", ["src/a.ts", "src/a.test.ts", "web/src/b.css"]],
  ["./src", ["src/a.ts", "src/a.test.ts"]],
])("a rule with paths: %s applies where they say", (paths, expected) => {
  const applies = (file) => readRule(`---\npaths: ${paths}\n---\nRule.`, "/p", [`/p/${file}`]).applies;
  expect(FILES.filter(applies)).toEqual(expected);
});
