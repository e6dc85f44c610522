import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { git } from "@metier/testkit";
import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PIXEL, setUp } from "../tools.fixture.ts";
import { replacePassage } from "./replace.ts";

const text = (path: string) => readFileSync(path, "utf8");

it("defines seven tools in under 3,300 bytes", () => {
  const { tools } = setUp();
  expect(tools.map(({ name }) => name)).toEqual([
    "read_file",
    "write_file",
    "edit_file",
    "grep",
    "glob",
    "bash",
    "bash_job",
  ]);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(3_300);
});

describe("read_file", () => {
  it("gives the same text however the file was saved", async () => {
    const { call } = setUp({ "project/unix": "a\nb\n", "project/windows": "\ufeffa\r\nb" });
    expect(await call("read_file", { path: "windows" })).toBe("a\nb");
    expect(await call("read_file", { path: "unix" })).toBe("a\nb");
  });

  it("pages a long file without losing a line", async () => {
    const lines = Array.from({ length: 3_000 }, (_, index) => `line ${index} ${"x".repeat(index % 50)}`);
    const { call } = setUp({ "project/long": lines.join("\n") });
    const read: string[] = [];
    for (let offset = 1; offset; ) {
      const [page = "", note = ""] = (await call("read_file", { path: "long", offset })).split("\n\n");
      expect(page.length).toBeLessThan(30_000);
      read.push(...page.split("\n"));
      offset = Number(/offset (\d+)/.exec(note)?.[1]);
    }
    expect(read).toEqual(lines);
  });

  it("tells the host what was read, and whether all of it", async () => {
    const onRead = async (path: string, _: unknown, whole: boolean) => ({ content: `${path} ${whole}` });
    const { call, at } = setUp(
      { "project/a": "1\n2", "project/wide": "x".repeat(40_000) },
      { onRead, links: { "project/b": "project/a" } },
    );
    expect(await call("read_file", { path: "b" })).toBe(`${at("project/a")} true`);
    expect(await call("read_file", { path: "a", limit: 1 })).toMatch(/false$/);
    expect(await call("read_file", { path: "wide" })).toMatch(/false$/);
  });

  it("brings an image whatever its name, and refuses one that no model takes", async () => {
    const huge = Buffer.concat([PIXEL, Buffer.alloc(4e6)]);
    const { plan, call } = setUp({ "project/shot": PIXEL, "project/huge.png": huge });
    expect(await (await plan("read_file", { path: "shot" })).run()).toMatchObject({
      content: "[Image shot, 1x1]",
      images: [{ mediaType: "image/png", data: PIXEL.toString("base64") }],
    });
    expect(await call("read_file", { path: "huge.png" })).toContain("scale it down");
  });

  it("lists a folder", async () => {
    const { call } = setUp(
      { "project/src/a": "", "project/b": "", secret: "" },
      { links: { "project/out": "secret" } },
    );
    expect(await call("read_file", { path: "." })).toBe(".git/\nb\nsrc/");
  });

  it("says why it cannot read something", async () => {
    const { call, at } = setUp({
      "project/wide": Buffer.from("\ufeffa", "utf16le"),
      "project/huge": "",
      "project/a": "a",
    });
    truncateSync(at("project/huge"), 2 ** 30);
    execFileSync("mkfifo", [at("project/pipe")]);
    expect(await call("read_file", { path: "wide" })).toContain("not UTF-8");
    expect(await call("read_file", { path: "huge" })).toContain("over 16 MiB");
    expect(await call("read_file", { path: "pipe" })).toContain("not a regular file");
    expect(await call("read_file", { path: "nope" })).toContain("does not exist");
    expect(await call("read_file", { path: "a", offset: 5 })).toContain("ends at line 1");
    expect(await call("read_file", { path: "a/".repeat(50_000) })).toContain("cannot be over");
  });
});

describe("confinement", () => {
  const files = {
    "secret.txt": "inert",
    "project-two/a": "inert",
    ".metier/config.yaml": "inert",
    ".metier/skills/own/SKILL.md": "own",
    "dev/linked/SKILL.md": "linked",
    "dev/beside": "inert",
    "project/lib/skill/SKILL.md": "in project",
  };
  const options = {
    skills: [".claude/skills/linked", ".claude/skills/lib"],
    links: {
      ".claude/skills/linked": "dev/linked",
      ".claude/skills/lib": "project/lib/skill",
      "dev/linked/out": "secret.txt",
      "project/out": "secret.txt",
      "project/up": ".",
      "project/dangling": "new.txt",
      "project/loop": "project/loop",
      "project/state": "project/.git",
    },
  };

  it("reads user-level and linked skills", async () => {
    const { call } = setUp(files, options);
    expect(await call("read_file", { path: "~/.metier/skills/own/SKILL.md" })).toBe("own");
    expect(await call("read_file", { path: "~/.claude/skills/linked/SKILL.md" })).toBe("linked");
  });

  it.each([
    "../secret.txt",
    "../project-two/a",
    "out",
    "up/secret.txt",
    "loop",
    "~/.metier/config.yaml",
    "~/.claude/skills/linked/out",
    "~/dev/beside",
  ])("does not read %s", async (path) => {
    const { call } = setUp(files, options);
    const refusal = /^error: .*(outside the workspace|private|too many links)/;
    expect(await call("read_file", { path })).toMatch(refusal);
    expect(await call("grep", { pattern: "inert", path })).toMatch(refusal);
  });

  it("does not lose its way in a long chain of links", async () => {
    const links = Object.fromEntries(
      Array.from({ length: 45 }, (_, n) => [`project/${n}`, n < 44 ? `project/${n + 1}` : "secret.txt"]),
    );
    const { call } = setUp(files, { links });
    for (let n = 0; n < 45; n++) expect(await call("read_file", { path: `${n}` })).toMatch(/^error/);
  });

  it.each([
    "dangling",
    "up/new.txt",
    ".git/hooks/pre-commit",
    "state/config",
    "app/.GIT/config",
    ".metier/config.yaml",
    ".agents/skills/new/SKILL.md",
    "app/.claude/skills/a.md",
    "lib/skill/new.md",
    "~/.metier/skills/own/SKILL.md",
  ])("does not write %s", async (path) => {
    await expect(setUp(files, options).plan("write_file", { path, content: "x" })).rejects.toThrow(
      /outside the workspace|skills folder|never change/,
    );
  });

  it("hides credentials when the workspace is the home folder", async () => {
    const { call } = setUp({ ".ssh/id": "inert", ".metier/a": "inert", note: "inert" }, { root: "." });
    expect(await call("read_file", { path: ".ssh/id" })).toContain("private");
    expect(await call("grep", { pattern: "inert" })).toBe("note:1:inert");
  });

  it("works in a workspace inside a hidden folder, and hides a folder inside a skill", async () => {
    const { call } = setUp(
      { "runs/work/a": "inert", "runs/view/a/evals/e": "inert", "runs/other/a": "inert" },
      { root: "runs/work", hidden: ["runs", "runs/view/a/evals"], skills: ["runs/view"] },
    );
    expect(await call("write_file", { path: "b", content: "" })).toContain("Created");
    expect(await call("grep", { pattern: "inert", path: "../view" })).toBe("No matches.");
    expect(await call("read_file", { path: "../other/a" })).toContain("private");
  });

  it.each([
    ["src/a.ts", "CAUTION"],
    [".github/workflows/ci.yml", "CAUTION"],
    ["app/agents.md", "DESTRUCTIVE"],
    ["CLAUDE.md", "DESTRUCTIVE"],
    [".claude/settings.json", "DESTRUCTIVE"],
    [".mcp.json", "DESTRUCTIVE"],
    ["docs/guide.md", "DESTRUCTIVE"],
    ["hooks/pre-commit", "DESTRUCTIVE"],
  ])("rates a write to %s as %s", async (path, riskLevel) => {
    const { plan, root } = setUp({}, { links: { "project/AGENTS.md": "project/docs/guide.md" } });
    git(root, "config", "core.hooksPath", "hooks");
    expect(await plan("write_file", { path, content: "x" })).toMatchObject({ riskLevel });
  });

  it("looks again when the approved plan runs", async () => {
    const { plan, at } = setUp({ "project/sub/a": "", "elsewhere/a": "" });
    const planned = await plan("write_file", { path: "sub/new", content: "x" });
    rmSync(at("project/sub"), { recursive: true });
    symlinkSync(at("elsewhere"), at("project/sub"));
    await expect(planned.run()).rejects.toThrow("outside the workspace");
  });
});

describe("changing a file", () => {
  it("shows a diff and changes nothing until it runs", async () => {
    const { plan, at } = setUp();
    const planned = await plan("write_file", { path: "new/a.txt", content: "one\n" });
    expect(planned.preview).toEqual({
      summary: "Create new/a.txt (+1 -0)",
      blocks: [{ kind: "diff", text: "--- /dev/null\n+++ new/a.txt\n@@ -0,0 +1,1 @@\n+one" }],
    });
    expect(existsSync(at("project/new"))).toBe(false);
    await planned.run();
    expect(text(at("project/new/a.txt"))).toBe("one\n");
  });

  it.each([3, 5_000])("previews a rewrite of %i lines as a patch that applies", async (length) => {
    const numbered = (word: string) => Array.from({ length }, (_, n) => `${word} ${n}\n`).join("");
    const { preview } = await setUp({ "project/a": numbered("old") }).plan("write_file", {
      path: "a",
      content: numbered("new"),
    });
    expect(applyPatch(numbered("old"), preview.blocks?.[0]?.text ?? "")).toBe(numbered("new"));
  });

  it("keeps the BOM, line endings, mode and link", async () => {
    const { call, at } = setUp(
      { "project/a": "\ufeffone\r\ntwo\r\n" },
      { links: { "project/b": "project/a" } },
    );
    chmodSync(at("project/a"), 0o775);
    await call("edit_file", { path: "b", old_string: "one\ntwo", new_string: "$&\n2\n3" });
    expect(text(at("project/a"))).toBe("\ufeff$&\r\n2\r\n3\r\n");
    await call("write_file", { path: "b", content: "x\ny\n" });
    expect(text(at("project/a"))).toBe("\ufeffx\r\ny\r\n");
    expect(lstatSync(at("project/a")).mode & 0o777).toBe(0o775);
    expect(readdirSync(at("project"))).toEqual([".git", "a", "b"]);
  });

  it("does not write through a hard link, and says that the names part", async () => {
    const { call, at } = setUp({ store: "shared" });
    linkSync(at("store"), at("project/a"));
    expect(await call("write_file", { path: "a", content: "mine" })).toMatch(/hard link.*1 other name/);
    expect([text(at("store")), text(at("project/a"))]).toEqual(["shared", "mine"]);
  });

  it("asks again if the file changed while the question was open", async () => {
    const { plan, at } = setUp({ "project/a": "one\n" });
    const planned = await plan("edit_file", { path: "a", old_string: "one", new_string: "1" });
    writeFileSync(at("project/a"), "one\nthe user's\n");
    const again = await planned.run();
    expect(text(at("project/a"))).toBe("one\nthe user's\n");
    if ("run" in again) await again.run();
    expect(text(at("project/a"))).toBe("1\nthe user's\n");
  });

  it.each([
    ["a b a", "a", "more than once"],
    ["aaa", "aa", "more than once"],
    ["a", "z", "not in the file"],
    ["a", "", "is empty"],
    ["x\n\tif (a)\n\t\tb", "  if (a)\n    b", "line 2 differs only in white space:\n\tif (a)\n\t\tb"],
    [Buffer.from("caf\xe9 a", "latin1"), "a", "not UTF-8"],
  ])("refuses to edit %j at %j", async (content, old_string, message) => {
    expect(
      await setUp({ "project/a": content }).call("edit_file", { path: "a", old_string, new_string: "new" }),
    ).toContain(message);
  });

  it("leaves every byte outside the passage alone", () => {
    const around = fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r\n", "\r", "😀", "$") });
    fc.assert(
      fc.property(
        fc.constantFrom("", "\ufeff"),
        fc.array(around, { minLength: 2 }),
        fc.constantFrom("\n", "\r\n"),
        (bom, kept, ending) => {
          expect(replacePassage(bom + kept.join(`<${ending}>`), "<\n>", "$1", true).text).toBe(
            bom + kept.join("$1"),
          );
        },
      ),
    );
  });
});
