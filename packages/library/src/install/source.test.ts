import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSource } from "./source.ts";

const GITHUB = "https://github.com/acme/skills.git";
const parse = (text, cwd = "/no/such/folder") => parseSource(text, { cwd, projectRoot: cwd, env: {} });

test.each([
  ["acme/skills", GITHUB, undefined, ""],
  [" acme/skills.git \n", GITHUB, undefined, ""],
  ["acme/skills/a/b/#v1", GITHUB, "v1", "a/b"],
  ["acme/skills#:a", GITHUB, undefined, "a"],
  ["github:acme/skills#v1", GITHUB, "v1", ""],
  ["gitlab:acme/skills", "https://gitlab.com/acme/skills", undefined, ""],
  ["github:acme/skills.git", "github:acme/skills.git", undefined, ""],
  ["acme/skills/a@2", GITHUB, undefined, "a@2"],
  ["https://token@example.com", "https://example.com", undefined, ""],
  ["github.com/acme/skills", GITHUB, undefined, ""],
  ["https://www.github.com/acme/skills/", GITHUB, undefined, ""],
  ["https://github.com/acme/skills?tab=readme-ov-file#install", GITHUB, undefined, ""],
  ["https://github.com/acme/skills/tree/main/my%20skills/%E4%B8%AD", GITHUB, "main", "my skills/中"],
  ["https://github.com/acme/skills/blob/v2/a/SKILL.md?plain=1#L3", GITHUB, "v2", "a/SKILL.md"],
  ["https://raw.githubusercontent.com/acme/skills/refs/heads/main/a/SKILL.md", GITHUB, "main", "a/SKILL.md"],
  [
    "https://example.com/g/sub/r/-/tree/main/a?ref_type=heads",
    "https://example.com/g/sub/r.git",
    "main",
    "a",
  ],
  ["git+https://example.com/r.git/a#feature/x:b", "https://example.com/r.git", "feature/x", "a/b"],
  ["https://example.com/r.git//a", "https://example.com/r.git", undefined, "a"],
  ["https://me:pw@example.com/r.git#kit@1.0", "https://example.com/r.git", "kit@1.0", ""],
  ["git@example.com:team/r.git#v2:a", "git@example.com:team/r.git", "v2", "a"],
  ["ssh://git@example.com:2222/r", "ssh://git@example.com:2222/r", undefined, ""],
  ["file:///srv/my skills#abc1234", "file:///srv/my skills", "abc1234", ""],
])("%j is a repository", (text, location, ref, subpath) => {
  const source = parse(text);
  expect([source.kind, source.location, source.ref, source.subpath]).toEqual(["git", location, ref, subpath]);
});

test.each([
  ["acme/skills@pdf", GITHUB, undefined, "pdf"],
  ["github:acme/skills@kit:plan#v2", GITHUB, "v2", "kit:plan"],
  ["https://github.com/acme/skills@Release Notes", GITHUB, undefined, "Release Notes"],
  ["git@example.com:team/r.git@pdf", "git@example.com:team/r.git", undefined, "pdf"],
  ["https://example.com/@pdf", "https://example.com", undefined, "pdf"],
  ["https://example.com@pdf", "https://example.com", undefined, "pdf"],
  ["http://example.com:8080@pdf", "http://example.com:8080", undefined, "pdf"],
  ["https://first.last@example.com", "https://example.com", undefined, undefined],
  ["git@example.com:r", "git@example.com:r", undefined, undefined],
])("%j names what to take", (text, location, ref, pick) => {
  const source = parse(text, scratchFolder({ "git/a": "" }));
  expect([source.location, source.ref, source.pick]).toEqual([location, ref, pick]);
});

test("a folder on disk wins over owner/repo, even with # in its name", () => {
  const cwd = scratchFolder({ "acme/skills/a.md": "", "c#/a.md": "" });
  expect(parse("acme/skills", cwd)).toMatchObject({ kind: "local", location: join(cwd, "acme/skills") });
  expect(parse("c#", cwd).kind).toBe("local");
});

test.each([
  "",
  "notes",
  "--help",
  "./missing",
  "helper::address",
  "acme/skills#--all",
  "acme/skills#a b",
  "ftp://example.com/r",
])("%j is refused before git sees it", (text) =>
  expect(() => parse(text)).toThrow(expect.objectContaining({ code: "bad-source" })),
);

test("a password shows in neither a source's location nor its refusal, whatever it holds", () => {
  const odd = fc.string({ unit: fc.constantFrom(..."a1@:/#?% ."), maxLength: 4 });
  const start = fc.constantFrom("https://me:", "ssh://me:", "git+https://me:", "ftp://me:");
  const end = fc.constantFrom("github.com/acme/skills", "example.com/r.git#v1");
  fc.assert(
    fc.property(start, odd, end, (start, odd, end) => {
      let shown = "";
      try {
        const { address: _, ...rest } = parse(`${start}SECRET${odd}SECRET@${end}`);
        shown = JSON.stringify(rest);
      } catch (error) {
        expect(error.code).toBe("bad-source");
        shown = error.message;
      }
      expect(shown).not.toContain("SECRET");
    }),
    { numRuns: 500 },
  );
});
