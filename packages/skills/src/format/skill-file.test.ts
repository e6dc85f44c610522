import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { formatSkillFile, parseSkillFile, readSkillFile, slugOf } from "../index.ts";

const read = (text) => parseSkillFile(Buffer.from(text), "/skills/x/SKILL.md");
const withKeys = (yaml) => read(`---\n${yaml}\n---\nBody.\n`);
const codes = (file) => file.diagnostics.map(({ code, line }) => `${code}:${line}`);

const CLEAN =
  "---\nname: notes\ndescription: Writes notes.\ntags:\n  - a\n---\n# Notes\n\nGo.\n\n---\n\nEnd.\n";

test.each([
  ["a byte order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  [
    "space around the fences",
    `\n \n${CLEAN.replace("---\n", " --- \n\n").replace("a\n---", "a\n\n  ---\t")}`,
  ],
  ["tabs", CLEAN.replaceAll(": ", ":\t").replace("  -", "\t-")],
  ["keys in another case", CLEAN.replace("name", "Name").replace("description", "DESCRIPTION")],
  ["a key given twice", CLEAN.replace("name:", "name: old\nname:")],
  ["no space after a colon", CLEAN.replace("name: ", "name:")],
  ["a key indented by mistake", CLEAN.replace("description", " description")],
  ["comments", CLEAN.replace("notes\n", "notes # the id\n# Why\n")],
  ["no closing fence", CLEAN.replace("a\n---", "a")],
  ["no opening fence", CLEAN.slice(4)],
])("a file with %s reads as the clean one", (_, text) => {
  expect(read(text)).toMatchObject({
    frontmatter: { name: "notes", description: "Writes notes.", tags: ["a"] },
    body: "# Notes\n\nGo.\n\n---\n\nEnd.",
  });
});

describe("a description", () => {
  test.each([
    "Use when: x",
    "Fixes ticket #42 first",
    "@mentions in chat",
    '"Ship it" means deploy',
    '"this" or "that"',
    '"Fix" #42 first',
    "[a] [b]",
    "[draft]",
    "*Always* use this",
    "!important things",
    "&more things",
    "1.10",
  ])("is kept whole: %s", (text) => {
    expect(withKeys(`description: ${text}\nname: x`).frontmatter).toEqual({ description: text, name: "x" });
  });

  test.each([
    ["one\n  two: three", "one two: three"],
    ["one\ntwo", "one two"],
    ["One.\nUse when: two", "One. Use when: two"],
    [">-\n  one\n  two", "one two"],
    ["|\n  one\n  ---\n  # two", "one\n---\n# two"],
    ["|\none\ntwo", "one\ntwo"],
    ["'It's late'", "It's late"],
    ['"Say "hi" twice"', 'Say "hi" twice'],
    ['"one" # why', "one"],
    ['"a\\" #1\\n\\"b"', 'a" #1\n"b'],
  ])("written as %j is %j", (yaml, description) => {
    expect(withKeys(`description: ${yaml}\nname: x`).metadata).toMatchObject({ description, name: "x" });
  });

  test("that other agents would cut is reported on its line", () => {
    expect(codes(withKeys("name: x\ndescription: ticket #42"))).toEqual(["hash-in-value:3"]);
  });

  test("that is missing gives way to the title, then the first paragraph", () => {
    expect(withKeys("title: Notes").metadata.description).toBe("Notes");
    const bare = read("# Notes\n\n```\ncode\n```\nWrites\nnotes.\n\nMore.");
    expect(bare).toMatchObject({ declared: false, metadata: { description: "Writes notes." } });
    expect(codes(bare)).toEqual(["no-description:1"]);
  });
});

test("a rule in the body is not taken for a forgotten closing fence", () => {
  const body = "# Steps\n\n- one\n\n---\n\nEnd.";
  const file = read(`---\ndescription: d\n\n${body}`);
  expect([file.frontmatter, file.body, codes(file)]).toEqual([
    { description: "d" },
    body,
    ["unclosed-frontmatter:4"],
  ]);
});

test("a hash that starts no comment is kept in any field", () => {
  expect(withKeys("color: #fff\nsee: ticket #42\nlicense: MIT # why").frontmatter).toEqual({
    color: "#fff",
    see: "ticket #42",
    license: "MIT",
  });
});

test("a file may end at its fence", () => {
  expect(read("---\ndescription: d\n---")).toMatchObject({ body: "", declared: true, diagnostics: [] });
});

test("known keys are typed, and the others kept as written", () => {
  const yaml = `description: d\ntags: a b, c\nallowed_tools: Bash(git add:*), Read Grep\ndisableModelInvocation: yes
arguments: from to\nmetadata:\n  version: 1.10\n  note: Use when: x\nbase: &b [1]\ncopy: *b`;
  expect(withKeys(yaml).metadata).toEqual({
    description: "d",
    tags: ["a b", "c"],
    allowedTools: ["Bash(git add:*)", "Read", "Grep"],
    modelInvocable: false,
    userInvocable: true,
    arguments: ["from", "to"],
    extra: { metadata: { version: "1.10", note: "Use when: x" }, base: [1], copy: [1] },
  });
});

test("a bad optional field costs only itself", () => {
  const file = withKeys("user-invocable: maybe\nhooks: {a: [\ndescription: d");
  expect(file.metadata).toMatchObject({ description: "d", userInvocable: true });
  expect(codes(file)).toEqual(["loose-yaml:3", "bad-field:2"]);
});

const bomb = [1, 2, 3, 4, 5, 6].map((n) => `a${n}: &a${n} [${Array(9).fill(`*a${n - 1}`)}]`).join("\n");

test.each([
  ["not-utf8:2", Buffer.from("---\ndescription: café\n---\n", "latin1")],
  ["not-utf8:1", Buffer.from(CLEAN, "utf16le")],
  ["empty:1", " \n"],
  ["too-large:1", "x".repeat(2 ** 20 + 1)],
  ["too-large:1", `---\ndescription: d\nnested: ${"[".repeat(400_000)}\n---\nBody.`],
  ["alias-bomb:3", `---\ndescription: d\na0: &a0 [x]\n${bomb}\n---\n`],
  ["alias-bomb:2", "---\na: &a [*a]\n---\nBody."],
])("what cannot load says why and where: %s", (code, content) => {
  const file = readSkillFile(join(scratchFolder({ "SKILL.md": content }), "SKILL.md"));
  expect([file.metadata, codes(file)]).toEqual([undefined, [code]]);
});

test("a value nested too deeply to parse safely is read as written", () => {
  const nested = "[".repeat(300) + "]".repeat(300);
  expect(read(`---\ndescription: d\nnested: ${nested}\n---\nBody.`).frontmatter.nested).toBe(nested);
});

test("a folder or a missing file is a diagnostic", () => {
  const folder = scratchFolder();
  expect(readSkillFile(folder).diagnostics[0].code).toBe("not-a-file");
  expect(readSkillFile(join(folder, "none.md")).diagnostics[0].code).toBe("unreadable");
});

test("a slug keeps the letters of any script", () => {
  expect(["PDF Tools!", "../a_b", "Cafe\u0301", "代码 审查", "हिंदी", "?"].map(slugOf)).toEqual([
    "pdf-tools",
    "a-b",
    "café",
    "代码-审查",
    "हिंदी",
    "",
  ]);
});

test.each(["pdf-2", "pdf--2", "-pdf-2", "pdf-2-", "pdf-2\n"])("%j has the slug pdf-2", (name) => {
  expect(slugOf(name)).toBe("pdf-2");
});

const pieces = [
  ..."\n\n  \t:#-|>\"'\\[]{},&*!@é語😀\u00a0\u2028",
  "---",
  ": ",
  "a",
  "b c",
  "1.0",
  "no",
  "null",
  "name: ",
];
const text = fc.string({ unit: fc.constantFrom(...pieces) });

test("what is written reads back the same, here and in strict YAML, with nothing to report", () => {
  const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text), fc.dictionary(text, text));
  const keys = fc.record({ description: text.map((it) => `${it}.`), title: text, other: value });
  fc.assert(
    fc.property(keys, text, (frontmatter, words) => {
      const body = `A${words}.`;
      const written = formatSkillFile(frontmatter, body);
      const file = read(written);
      expect([file.frontmatter, file.body, file.diagnostics]).toEqual([frontmatter, body, []]);
      expect(parse(written.slice(0, written.indexOf("\n---\n") + 1), { version: "1.1" })).toEqual(
        frontmatter,
      );
    }),
    { numRuns: 200 },
  );
});

test("whatever an optional field holds, the skill loads with its description", () => {
  fc.assert(
    fc.property(text, (junk) => {
      const file = withKeys(`other: ${junk.replaceAll("\n", "\n  x")}\ndescription: Kept.`);
      expect(file.metadata?.description).toBe("Kept.");
    }),
    { numRuns: 200 },
  );
});
