import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { setUp } from "../tools.fixture.ts";
import { replaceText } from "./edit-file.ts";

it.each([
  ["Net\u00a0weight: 5\u202fkg", "Net weight: 5 kg", "Net weight: 6 kg", "Net\u00a0weight: 6\u202fkg"],
  ["a “b” – it’s c…", `a "b" - it's c...`, `x "b" - it's y...`, "x “b” – it’s y…"],
  ["cafe\u0301 1\r\nre\u00adad", "café 1\nread", "café 2\nread", "cafe\u0301 2\r\nre\u00adad"],
  ["한글 1".normalize("NFD"), "한글 1", "한글 2", "한글 2".normalize("NFD")],
  ["it's 1", "it’s 1", "it’s 2", "it's 2"],
  ["a\u00a0b, a b", "a b", "c", "a\u00a0b, c"],
])("edits %j as it looks, and keeps its own characters", async (saved, from, to, expected) => {
  expect(await replaceText(saved, from, to)).toBe(expected);
});

it("keeps every byte but the changed word, however the rest is spelt", async () => {
  const pairs = [
    ["\u00a0", " "],
    ["’", "'"],
    ["e\u0301", "é"],
    ["\u200bx", "x"],
    ["\r\n", "\n"],
    ["😀", "😀"],
    ["…", "..."],
  ];
  const run = fc.array(fc.constantFrom(...pairs), { maxLength: 6 }).map((chosen) => ({
    saved: chosen.map(([saved]) => saved).join(""),
    typed: chosen.map(([, typed]) => typed).join(""),
  }));
  await fc.assert(
    fc.asyncProperty(run, run, run, async (outside, left, right) => {
      const saved = (word: string) => `${outside.saved}<${left.saved}${word}${right.saved}>\r\n`;
      const typed = (word: string) => `<${left.typed}${word}${right.typed}>`;
      expect(await replaceText(saved("1"), typed("1"), typed("22"))).toBe(saved("22"));
    }),
    { seed: 1 },
  );
});

it("names what it matched, and what it will not", async () => {
  const { call } = setUp({ "project/a": "Net\u00a0weight\n\tx\u2009y\np\u0430ss\n1\u00a02 1\u20092" });
  const edit = (old_string: string) => call("edit_file", { path: "a", old_string, new_string: "new" });
  expect(await edit("  x y")).toMatch(/^error.*line 2.*U\+2009/);
  expect(await edit("pass")).toMatch(/^error.*line 3.*U\+0430/);
  expect(await edit("1 2")).toContain("more than once");
  expect(await edit("Net weight")).toMatch(/^Edited.*U\+00A0/s);
});

it("finds lines and files by how they look", async () => {
  const name = "Shot 9.41\u202fAM.txt";
  const { call, at } = setUp({ [`project/re\u0301sume\u0301/${name}`]: "Net\u00a0weight\nNet weight" });
  const path = "résumé/Shot 9.41 AM.txt";
  expect(await call("glob", { pattern: "résumé/* AM.txt" })).toContain(name);
  expect(await call("grep", { pattern: "Net weight", path })).toMatch(/:1:.*U\+00A0\]\n.*:2:Net weight$/);
  expect(await call("edit_file", { path, old_string: "\nNet weight", new_string: "" })).toContain("Edited");
  expect(await call("write_file", { path, content: "" })).toMatch(/^error.*U\+202F/);
  expect(readFileSync(at(`project/re\u0301sume\u0301/${name}`), "utf8")).toBe("Net\u00a0weight");
  await call("write_file", { path: "résumé/new", content: "" });
  expect(readdirSync(at("project"))).toHaveLength(2);
});
