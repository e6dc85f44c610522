import { join, relative } from "node:path";
import { scratchFolder, writeFiles } from "@metier/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claudeDenyRules, importsIn, otherSkillFolders, unreadFiles } from "../layout.ts";

/** A user with the plugin `kit@market`, whose `files` are in `~/kit`. */
function withPlugin(
  files,
  { record = {}, user = { "kit@market": true }, project = {}, trusted = false } = {},
) {
  const [home, projectRoot] = [scratchFolder(), scratchFolder()];
  const installed = {
    scope: "user",
    installPath: join(home, "kit"),
    ...(record === "own" ? { projectPath: projectRoot } : record),
  };
  writeFiles(home, {
    ".claude/settings.json": `\ufeff${JSON.stringify({ enabledPlugins: user })}`,
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      version: 2,
      plugins: { "kit@market": [installed] },
    }),
    ".claude/plugins/known_marketplaces.json": JSON.stringify({
      market: { installLocation: join(home, "market") },
    }),
    ...files,
  });
  writeFiles(projectRoot, { ".claude/settings.json": JSON.stringify({ enabledPlugins: project }) });
  const place = { home, env: {}, projectRoot, folders: [projectRoot], trusted };
  return { place, folders: otherSkillFolders(place).map(({ path }) => relative(home, path)) };
}

describe("a plugin", () => {
  const files = {
    "kit/skills/a/SKILL.md": "",
    "kit/skills/b/SKILL.md": "",
    "kit/commands/c.md": "",
    "kit/more/d.md": "",
  };
  const manifest = (fields) => ({
    "kit/.claude-plugin/plugin.json": JSON.stringify({ name: "kit", ...fields }),
  });
  const entry = { name: "kit", skills: ["./skills/a"] };

  test.each([
    ["in the usual folders", {}, ["kit/skills", "kit/commands"]],
    [
      "with a manifest",
      manifest({ skills: "./more", commands: ["./more/d.md"] }),
      ["kit/skills", "kit/more", "kit/more/d.md"],
    ],
    ["but none outside itself", manifest({ skills: ["../.claude", 7] }), ["kit/skills", "kit/commands"]],
    [
      "as its marketplace picks them",
      { "market/.claude-plugin/marketplace.json": JSON.stringify({ plugins: [entry] }) },
      ["kit/skills/a", "kit/commands"],
    ],
  ])("has its skills and commands %s", (_, more, expected) => {
    expect(withPlugin({ ...files, ...more }).folders).toEqual(expected);
  });

  test.each([
    [{ user: {} }, "not enabled"],
    [{ project: { "kit@market": false } }, "not enabled"],
    [{ user: {}, project: { "kit@market": true } }, "metier trust"],
    [{ user: {}, project: { "kit@market": true }, trusted: true }, undefined],
    [{ user: {}, project: { "kit@market": true }, record: "own" }, undefined],
    [{ record: { installPath: "/gone" } }, "are gone"],
  ])("with %j is left for the reason %j", (options, reason) => {
    const { place, folders } = withPlugin(files, options);
    expect(folders).toHaveLength(reason ? 0 : 2);
    expect(unreadFiles(place).map(({ message }) => message)).toEqual(
      reason ? [expect.stringContaining(reason)] : [],
    );
  });

  test("that is another project's is not seen", () => {
    expect(withPlugin(files, { record: { projectPath: "/elsewhere" } }).folders).toEqual([]);
  });
});

test("deny rules hold in settings with a comment and a stray comma, which the doctor points out", () => {
  const { place } = withPlugin({
    ".claude/settings.json": '{ // mine\n"permissions": {"deny": ["Read(.env)",]}}',
  });
  expect(claudeDenyRules(place, place.folders)).toMatchObject([{ rule: "Read(.env)" }]);
  expect(unreadFiles(place)).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining("not valid JSON") }),
  );
});

test("settings and lists of any shape are read without an error", () => {
  const { place } = withPlugin({ "kit/skills/a/SKILL.md": "" });
  const key = fc.constantFrom(
    "plugins",
    "enabledPlugins",
    "kit@market",
    "installPath",
    "permissions",
    "deny",
    "skills",
  );
  fc.assert(
    fc.property(
      fc.anything({ key }),
      fc.constantFrom("settings.json", "plugins/installed_plugins.json"),
      (value, file) => {
        writeFiles(place.home, { [`.claude/${file}`]: String(JSON.stringify(value)) });
        const found = [otherSkillFolders(place), unreadFiles(place)].flat().map(({ path }) => path);
        const rules = claudeDenyRules(place, place.folders).map(({ rule }) => rule);
        expect([...found, ...rules].filter((each) => typeof each !== "string")).toEqual([]);
      },
    ),
    { numRuns: 50 },
  );
});

test.each([
  ["See @README.md, and (@../b.md).", ["/p/docs/README.md", "/p/b.md"]],
  ["- **@~/notes.md**\n@/etc/rules.md#part", ["/home/notes.md", "/etc/rules.md"]],
  [String.raw`@my\ notes.md`, ["/p/docs/my notes.md"]],
  ["me@example.com `@a.md`\n```\n@b.md\n```\n<!-- @c.md -->\n~~~\n@d.md", []],
])("the imports of %j are %j", (text, expected) => {
  expect(importsIn(text, "/p/docs/CLAUDE.md", "/home")).toEqual(expected);
});
