import { expect, test } from "vitest";
import { asSaved, asTyped } from "./line-ends.ts";

const MIXED = "\uFEFFone\r\ntwo\nthree\r\n\nfour\rfive\nsix";

test.each(["one", "two", "three", "four", "five", "six"])(
  "editing %s among mixed line ends changes that word alone",
  (word) => {
    expect(asSaved(asTyped(MIXED).replace(word, "new"), MIXED)).toBe(MIXED.replace(word, "new"));
  },
);

test.each([
  ["a\nb\r\nc\n", "a\nb\nnew\nc\n", "a\nb\r\nnew\r\nc\n"],
  ["a\nb\r\nc\n", "b\nc\n", "b\r\nc\n"],
  ["a\r\nb", "a\nb\nc\n", "a\r\nb\r\nc\r\n"],
  ["a\rb\nc", "a\n\nb\nc", "a\r\rb\nc"],
  ["", "a\nb", "a\nb"],
])("in %j, the lines of %j end as their neighbours do", (before, typed, saved) => {
  expect(asSaved(typed, before)).toBe(saved);
});
