import { rmSync } from "node:fs";
import { join } from "node:path";
import { skillsRepository, skillText } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarketplace } from "./formats/marketplace.ts";
import { setUp } from "./install.fixture.ts";

const skillsAt = (...folders) =>
  Object.fromEntries(
    folders.map((path) => [`${path}/SKILL.md`, skillText(path.split("/").at(-1), "Helps.", "One.")]),
  );
const listing = (plugins, more = {}) => ({
  ".claude-plugin/marketplace.json": JSON.stringify({ plugins, ...more }),
});

function market(own = skillsAt("skills/pdf", "skills/xlsx", "skills/art", "plugins/kit/skills/plan")) {
  const far = skillsRepository(skillsAt("tools/skills/lint", "tools/skills/fmt", ".claude/skills/release"));
  const url = `file://${far.folder}`;
  const plugins = [
    { name: "documents", source: "./", skills: ["./skills/pdf", "./skills/xlsx"] },
    { name: "kit", source: "./plugins/kit" },
    {
      name: "Far Tools",
      description: "Lints.",
      source: { source: "git-subdir", url, path: "tools", ref: "main", sha: far.first },
    },
    { name: "pdf", source: { source: "url", url } },
    { name: "packed", source: { source: "npm", package: "packed" } },
    { name: "broken" },
    { name: "nearby", source: { source: "url", url: "../elsewhere" } },
  ];
  return { far, url, ...setUp({ ...own, ...listing(plugins) }) };
}

test("every plugin is listed, and none from elsewhere is fetched to do so", async () => {
  const it = market();
  rmSync(it.far.folder, { recursive: true });
  expect((await it.installer.fetch("acme/skills")).plugins).toMatchObject([
    { id: "documents", skills: ["pdf", "xlsx"] },
    { id: "kit", skills: ["plan"] },
    { id: "far-tools", source: it.url, description: "Lints." },
    { id: "pdf:*" },
    { id: "packed", problem: expect.stringContaining('"npm"') },
    { id: "broken", problem: expect.stringContaining("source") },
    { id: "nearby" },
  ]);
  await it.install({ all: true });
  expect(Object.keys(it.lock())).toEqual(["art", "pdf", "plan", "xlsx"]);
});

test("a plugin from elsewhere lands at the listed commit, pinned to its own repository", async () => {
  const it = market({});
  it.far.commit({ "tools/skills/lint/SKILL.md": skillText("lint", "Helps.", "Two.") });
  await expect(it.install({ all: true })).rejects.toThrow(/7 plugins: .*far-tools/);
  await it.install({}, "acme/skills@far-tools");
  expect(Object.keys(it.lock())).toEqual(["fmt", "lint"]);
  expect(it.lock().lint).toMatchObject({
    source: it.url,
    ref: "main",
    commit: it.far.first,
    subpath: "tools/skills/lint",
  });
  expect(it.skill("lint/SKILL.md")).toContain("One.");
  await it.update();
  expect(it.skill("lint/SKILL.md")).toContain("Two.");
});

test("a name means a skill, else a plugin, and plugin:skill one skill of it", async () => {
  const it = market();
  const fetched = await it.installer.fetch(join(it.repo.folder, ".claude-plugin/marketplace.json"));
  const picked = async (...skills) => (await fetched.plan({ skills })).skills.map(({ id }) => id).sort();
  expect(await picked("pdf")).toEqual(["pdf"]);
  expect(await picked("documents", "kit", "pdf")).toEqual(["pdf", "plan", "xlsx"]);
  expect(await picked("pdf:*")).toEqual(["fmt", "lint", "release"]);
  expect(await picked("far-tools:fmt")).toEqual(["fmt"]);
  rmSync(it.far.folder, { recursive: true });
  expect(await picked("far-tools:lint")).toEqual(["lint"]);
  await expect(picked("far-tools:x")).rejects.toThrow("It has: fmt, lint.");
  await expect(picked("packed")).rejects.toThrow("cannot be installed");
  expect(await fetched.plan({ skills: ["packed", "kit"] })).toMatchObject({
    skills: [{ id: "plan" }],
    skipped: [{ id: "packed" }],
  });
  await expect(picked("nearby")).rejects.toThrow("not a source");
  await expect(picked("nothing")).rejects.toThrow(/4 skills: .*7 plugins: /);
});

test("a marketplace that cannot be read is named, and costs no skill", async () => {
  const it = setUp({ ...skillsAt("pdf"), ".claude-plugin/marketplace.json": "{,}" });
  expect(await it.installer.fetch("acme/skills")).toMatchObject({
    skills: [{ id: "pdf" }],
    diagnostics: [{ code: "bad-marketplace", message: expect.stringContaining("not valid JSON") }],
  });
});

const parse = (value) => parseMarketplace(Buffer.from(`\ufeff${JSON.stringify(value)}`), "It");

test.each([
  ["kit", { path: "plugins/kit" }],
  ["./plugins/kit/", { path: "plugins/kit" }],
  ["./", { path: "" }],
  [{ source: "local", path: "./plugins/kit" }, { path: "plugins/kit" }],
  [{ source: "github", repo: "a/b", commit: "c0ffee" }, { remote: { address: "a/b", commit: "c0ffee" } }],
  ["https://example.com/kit.git", { remote: { address: "https://example.com/kit.git" } }],
])("the source %j", (source, plugin) => {
  expect(parse({ metadata: { pluginRoot: "./plugins" }, plugins: [{ name: "kit", source }] })).toMatchObject([
    plugin,
  ]);
});

test("whatever its entries hold, each is listed", () => {
  const entry = fc.oneof(
    fc.jsonValue(),
    fc.record({ name: fc.string(), source: fc.jsonValue(), skills: fc.jsonValue() }),
  );
  fc.assert(
    fc.property(fc.array(entry), (plugins) => parse({ plugins }).length === plugins.length),
    { seed: 1 },
  );
});
