import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memorySearchIndex, SkillLoader, searchSkills } from "@metier/skills";
import { scratchFolder, skillText, writeFiles } from "@metier/testkit";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sqliteSearchIndex } from "./search-index.ts";

const LIBRARY = {
  "pdf.md": skillText("pdf", "Fill in forms.", "Flatten with qpdf."),
  "pdf-to-pdf.md": skillText("pdf-to-pdf", "Merge a PDF with a PDF.", "PDF after PDF."),
  "schema.md": skillText("schema", "Plan database migrations and slow queries.", "Take a backup."),
  "backup.md": skillText("archive", "Make a backup of a folder."),
  "native.md": skillText("native", "Build C++ code.", "Use cmake.", "title: Toolchains\ntags: [linker]"),
  "embedded.md": skillText("embedded", "Write C for a café's till."),
  "zh.md": skillText("zh", "将会议记录整理成周报"),
  "ja.md": skillText("ja", "請求書をデータベースに登録する"),
  "ru.md": skillText("ru", "Составляет отчёт и список ошибок системы"),
  "slides.md": skillText("slides", "Make decks. Do not use for a spreadsheet, spreadsheets or macros."),
  "cells.md": skillText("cells", "Work on tables.", "Open the spreadsheet.", "when_to_use: For a pivot"),
  "ops/_index.md": skillText("ops", "Operations."),
  "ops/paging.md": skillText("paging", "Who is on call at night."),
};

function onDisk(folder = scratchFolder()) {
  const index = sqliteSearchIndex(folder);
  onTestFinished(index.close);
  return index;
}

function finder(index, folder = scratchFolder(LIBRARY)) {
  const loader = new SkillLoader({ roots: [{ path: folder, scope: "user" }] });
  return async (query) =>
    (await searchSkills(loader.load().all(), query, { index })).map(({ skill }) => skill.id);
}

describe.each([
  ["in SQLite", onDisk],
  ["in memory", memorySearchIndex],
])("a search %s", (_, open) => {
  test.each([
    ["a name", "PDF", "pdf"],
    ["an inflection", "migrating", "schema"],
    ["a singular", "query", "schema"],
    ["a word being typed", "migrati", "schema"],
    ["a title", "toolchain", "native"],
    ["a tag", "linker", "native"],
    ["a word of the body", "qpdf", "pdf"],
    ["a description before a body", "backup", "archive"],
    ["a language with signs", "c++", "native"],
    ["a word without its accent", "cafe", "embedded"],
    ["Chinese", "帮我写本周的周报", "zh"],
    ["one Chinese character", "报", "zh"],
    ["Japanese", "この請求書を処理してください", "ja"],
    ["when_to_use", "pivot", "cells"],
    ["what another skill says it is not for", "spreadsheet", "cells"],
    ...["отчета", "ОТЧЁТАМИ", "списка", "ошибка", "систем", "составлять"].map((word) => [
      "Russian",
      word,
      "ru",
    ]),
    ["a member", "who's on call?", "ops/paging"],
    ["what would be syntax", 'NOT "forms* (fill:) ^in -x', "pdf"],
    [
      "a task after a long paste",
      `${"at line 12 of stack frame\n".repeat(9_000)} plan the migration`,
      "schema",
    ],
  ])("finds %s", async (_, query, id) => {
    expect((await finder(open())(query))[0]).toBe(id);
  });

  test("finds nothing for words that no skill has", async () => {
    const find = finder(open());
    expect([await find("the zeppelin macros"), await find('"*"'), await find("")]).toEqual([[], [], []]);
  });

  test("follows edits of the same size, and removals", async () => {
    const folder = scratchFolder({ ...LIBRARY, "x.md": skillText("x", "X.", "walrus") });
    const find = finder(open(), folder);
    expect(await find("walrus")).toEqual(["x"]);
    writeFiles(folder, { "x.md": skillText("x", "X.", "badger") });
    expect([await find("walrus"), await find("badger")]).toEqual([[], ["x"]]);
    rmSync(join(folder, "x.md"));
    expect(await find("badger")).toEqual([]);
  });
});

test("both indexes take the same words for forms of one another", async () => {
  const roots = "optim rel hop fil agr contr poni happ gener sk cry fizz siz feed adopt roll café".split(" ");
  const suffixes =
    `e s es ies ed eed ing ping ling y ly ate ated ation ational ization izer izing ize ical icate ion
    ions ness fulness ously ement ment ent ability ably able ology ance ency er ive ivity alism`.split(/\s+/);
  const words = [...new Set(roots.flatMap((root) => [root, ...suffixes.map((suffix) => root + suffix)]))];
  const documents = words.map((path) => ({ path, stamp: "1", read: () => ({ summary: path, body: "" }) }));
  const [sqlite, memory] = [onDisk(), memorySearchIndex()];
  const formsOf = async (index, word) => [...(await index.score(documents, [word])).summary.keys()].sort();
  for (const word of words) expect(await formsOf(memory, word)).toEqual(await formsOf(sqlite, word));
  expect(await formsOf(memory, "optimization")).toContain("optimize");
});

describe("the index on disk", () => {
  const documentsIn = (folder) =>
    Object.keys(LIBRARY).map((name) => ({
      path: join(folder, name),
      stamp: "1",
      read: vi.fn(() => ({ summary: name, body: "" })),
    }));

  test("reads a file once between all who share it, and takes any query without starting over", async () => {
    const [cache, documents] = [scratchFolder(), documentsIn(scratchFolder(LIBRARY))];
    const [first, second] = [onDisk(cache), onDisk(cache)];
    await Promise.all([first.score(documents, ["pdf"]), second.score(documents, ["pdf"])]);
    const term = fc.string({ unit: "binary", minLength: 1 }).filter((text) => !text.includes("\0"));
    await fc.assert(
      fc.asyncProperty(term, async (text) => void (await second.score(documents, [text, '"']))),
    );
    for (const { read } of documents) expect(read).toHaveBeenCalledOnce();
  });

  test("stops when it is told to, and goes on later from where it was", async () => {
    const [cache, stop] = [scratchFolder(), new AbortController()];
    const read = vi.fn(() => ({ summary: "pdf", body: "" }));
    const documents = Array.from({ length: 600 }, (_, index) => ({ path: `/${index}`, stamp: "1", read }));
    const index = onDisk(cache);
    const indexing = { signal: stop.signal, onProgress: () => stop.abort(new Error("Stopped.")) };
    await expect(index.score(documents, ["pdf"], indexing)).rejects.toThrow("Stopped.");
    expect(read.mock.calls.length).toBeLessThan(600);
    expect((await index.score(documents, ["pdf"])).summary.size).toBe(600);
    await onDisk(cache).score(documents, ["pdf"]);
    expect(read).toHaveBeenCalledTimes(600);
  });

  test("reports its progress to the end, and none when there is nothing to do", async () => {
    const [index, documents, onProgress] = [onDisk(), documentsIn(scratchFolder(LIBRARY)), vi.fn()];
    await index.score(documents, ["pdf"], { onProgress });
    await index.score(documents, ["pdf"], { onProgress });
    expect(onProgress.mock.calls.flat()).toEqual([0, 13].map((done) => ({ done, total: 13 })));
  });

  test("keeps projects apart", async () => {
    const index = onDisk();
    await finder(index)("pdf");
    expect(await finder(index, scratchFolder({ "x.md": skillText("x", "A PDF.") }))("pdf")).toEqual(["x"]);
  });

  test("is built again when it is damaged", async () => {
    const [cache, documents] = [scratchFolder(), documentsIn(scratchFolder(LIBRARY))];
    writeFileSync(join(cache, "search-2.db"), "not a database".repeat(500));
    expect((await onDisk(cache).score(documents, ["pdf"])).summary.size).toBe(2);
    await onDisk(cache).score(documents, ["pdf"]);
    expect(documents[0].read).toHaveBeenCalledOnce();
  });

  test("survives bytes that are not UTF-8 in its rows", async () => {
    const [cache, folder] = [scratchFolder(), scratchFolder(LIBRARY)];
    const index = onDisk(cache);
    await finder(index, folder)("qpdf");
    await index.close();
    for (const file of readdirSync(cache).map((name) => join(cache, name)))
      writeFileSync(file, readFileSync(file, "latin1").replaceAll("pdf.md", "pdf\xffmd"), "latin1");
    expect(await finder(index, folder)("qpdf")).toEqual(["pdf"]);
  });

  test("gives the same scores where nothing can be written", async () => {
    const folder = scratchFolder({ cache: "a file" });
    const documents = documentsIn(scratchFolder(LIBRARY));
    const scores = await onDisk(join(folder, "cache")).score(documents, ["pdf", "schema"]);
    expect(scores.summary.size).toBe(3);
    expect(scores).toEqual(await onDisk().score(documents, ["pdf", "schema"]));
    expect(readdirSync(folder)).toEqual(["cache"]);
  });
});
