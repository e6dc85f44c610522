import { rmSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { buildCatalog, SkillLoader } from "../index.ts";

const skillsAt = (...folders) =>
  Object.fromEntries(
    folders.map((path) => [`${path}/SKILL.md`, skillText(path.split("/").at(-1), "Helps.")]),
  );

function loaderOf(files, plugins = []) {
  const folder = scratchFolder(files);
  const roots = [
    { path: join(folder, "own"), scope: "user" },
    ...plugins.map((name) => ({ path: join(folder, name), scope: "user", plugin: { name, root: folder } })),
  ];
  return { folder, loader: new SkillLoader({ roots }) };
}

test("a name with a plugin's prefix finds that plugin's skill, or the plain one", () => {
  const files = skillsAt("own/plan", "own/ship", "own/git-commit", "kit/plan", "kit/plan/deep", "kit/review");
  const registry = loaderOf(files, ["kit"]).loader.load();
  const found = (names) => names.map((name) => registry.resolve(name)?.id);
  expect(found(["plan", "kit:plan", "KIT:plan/deep", "kit:review"])).toEqual([
    "plan",
    "kit:plan",
    "kit:plan/deep",
    "review",
  ]);
  expect(found(["kit:ship", "git:commit", "other:review", "kit:"])).toEqual([
    "ship",
    "git-commit",
    undefined,
    undefined,
  ]);
  expect(registry.childrenOf("kit:plan").map(({ id }) => id)).toEqual(["kit:plan/deep"]);
  expect(registry.diagnostics).toMatchObject([{ code: "shadowed", message: /goes by kit:plan/ }]);
  // Commands that change a skill take its exact id.
  expect(registry.get("kit:ship")).toBeUndefined();
});

test.each([
  ["policy:\n  allow_implicit_invocation: false\n", false],
  ['\ufeffpolicy:\r\n\tallow_implicit_invocation : "False" # never\r\n', false],
  ["policy: { products: [], allow_implicit_invocation: no }", false],
  ["interface:\n  name: a: [b\npolicy:\n  allow_implicit_invocation: false", false],
  ["policy:\n  allow_implicit_invocation: true\n  # allow_implicit_invocation: false", true],
  ["", true],
])("agents/openai.yaml with %j", (text, modelInvocable) => {
  const { loader } = loaderOf({ ...skillsAt("own/deploy"), "own/deploy/agents/openai.yaml": text });
  expect(loader.load().get("deploy")).toMatchObject({ modelInvocable, userInvocable: true });
});

test("a policy counts from the moment that it is added, changed or deleted", () => {
  const { folder, loader } = loaderOf(skillsAt("own/deploy"));
  const policy = "own/deploy/agents/openai.yaml";
  const isOffered = () => loader.load().get("deploy").modelInvocable;
  expect(isOffered()).toBe(true);
  for (const value of [false, true, false]) {
    writeFiles(folder, { [policy]: `policy:\n  allow_implicit_invocation: ${value}` });
    expect(isOffered()).toBe(value);
  }
  rmSync(join(folder, policy));
  expect(isOffered()).toBe(true);
});

test.each(["when_to_use: For tax; for VAT", "when-to-use:\n  - For tax\n  - for VAT"])(
  "%j follows the description in the catalog",
  (line) => {
    const { loader } = loaderOf({ "own/a/SKILL.md": `---\ndescription: Fills forms.\n${line}\n---\nGo.` });
    expect(buildCatalog(loader.load().all(), { budget: 500 }).text).toBe(
      "- a: Fills forms. When to use: For tax; for VAT",
    );
  },
);
