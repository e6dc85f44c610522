import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { git, hasProgram, scratchFolder, skillText } from "../testkit/src/index.ts";
import { packages, root } from "../workspace.mjs";
import { copyCheckout, type } from "./machine.fixture.ts";
import { expectCommandToWork, expectCompanionToWork } from "./product.fixture.ts";

const shared = mkdtempSync(join(tmpdir(), "metier-install-"));
const [clone, prefix, tarballs] = ["clone", "prefix", "tarballs"].map((name) => join(shared, name));
const pathWith = (...folders: string[]) => [...folders, process.env.PATH].join(delimiter);

const FROM_A_CLONE = 'npm install --global "$(npm pack --silent)"';

beforeAll(async () => {
  copyCheckout(clone);
  await type(FROM_A_CLONE, clone, { npm_config_prefix: prefix });
  await type(`npm run tarballs -- '${tarballs}'`, clone);
  expect(git(clone, "status", "--porcelain")).toBe("");
  // Nothing that was installed may lean on the place where it was built.
  git(clone, "clean", "-dfxq");
});
afterAll(() => rmSync(shared, { recursive: true, force: true }));

test("the README gives the command that is tried here", () => {
  expect(readFileSync(join(root, "README.md"), "utf8")).toContain(FROM_A_CLONE);
});

test("the installed product holds the licence notices of each of its bundles", () => {
  for (const bundle of ["cli/dist", "companion/dist", "companion/dist/page"])
    expect(
      readFileSync(join(prefix, "lib/node_modules/metier/apps", bundle, "NOTICES.md"), "utf8"),
    ).toContain("Permission is hereby granted");
});

describe.each([
  ["from its tarball", async () => pathWith(join(prefix, "bin"))],
  ["from a git URL", installFromGit],
  ["from its tarball, on Node 24", addNode24],
])("the product, installed %s,", (_how, install) => {
  let PATH: string;
  beforeAll(async () => {
    PATH = await install();
    // Another Metier on this machine must not stand in for it.
    for (const program of ["metier", "metier-companion"])
      expect(await type(`command -v ${program}`, shared, { PATH })).toContain(shared);
  });
  test("runs a task with the user's skill and a bundled one", () => expectCommandToWork(PATH));
  test.runIf(hasProgram("chromium"))("does the same on the companion's page", () =>
    expectCompanionToWork(PATH),
  );
});

async function installFromGit() {
  const npm_config_prefix = join(shared, "from-git");
  await type(`npm install --global git+${pathToFileURL(clone)}`, shared, { npm_config_prefix });
  return pathWith(join(npm_config_prefix, "bin"));
}

async function addNode24() {
  await type("npm install --prefix node-24 node@24", shared);
  const PATH = pathWith(join(prefix, "bin"), join(shared, "node-24/node_modules/.bin"));
  expect(await type("node --version", shared, { PATH })).toMatch(/^v24\./);
  return PATH;
}

test("skills and versioning serve another harness, with nothing but yaml beside them", async () => {
  const folder = scratchFolder({
    "package.json": "{}",
    "harness.mjs": readFileSync(join(root, "scripts/install/harness.mjs")),
    ".agents/skills/notes/SKILL.md": skillText("notes"),
    ".agents/skills/release/SKILL.md": skillText("release", "Use to release.", "Tag it first."),
  });
  await type(`npm install '${tarballs}'/metier-{skills,versioning}.tgz`, folder);
  const installed = JSON.parse(await type("npm query ':root *'", folder)).map(({ name }) => name);
  expect(installed.sort()).toEqual(["@metier/skills", "@metier/versioning", "yaml"]);
  expect(readdirSync(folder, { recursive: true })).not.toContainEqual(expect.stringMatching(/\.node$/));

  const output = await type("node harness.mjs 'make a tag'", folder);
  for (const text of ["Use for notes.", "release: pass", "Tag it first."]) expect(output).toContain(text);
});

test("the library installs, scans, promotes and reverts, with no model SDK, MCP or shell on the disk", async () => {
  const folder = scratchFolder({
    "package.json": "{}",
    "manager.mjs": readFileSync(join(root, "scripts/install/manager.mjs")),
    "source/notes/SKILL.md": skillText("notes"),
  });
  await type(`npm install '${tarballs}'/metier-{library,skills,versioning,store,core}.tgz`, folder);
  const installed = JSON.parse(await type("npm query ':root *'", folder)).map(({ name }) => name);
  expect(
    installed.filter((name) => /openai|anthropic|modelcontext|@metier\/(tools|mcp|evals)/.test(name)),
  ).toEqual([]);

  const output = await type("node manager.mjs ./source", folder, { METIER_HOME: join(folder, "home") });
  expect(output).toBe("pass\ninstall trial,promote promoted,revert trial\n");
});

test("every package loads from its tarball, with whole types and the bundled skills", async () => {
  const entries = packages.flatMap((path) => {
    const { name, exports } = JSON.parse(readFileSync(join(root, path, "package.json"), "utf8"));
    return Object.keys(exports).map((entry) => name + entry.slice(1));
  });
  const folder = scratchFolder({
    "package.json": "{}",
    "all.mts": `${entries.map((entry) => `import "${entry}";`).join("\n")}
      import { createRuntime } from "@metier/sdk";
      const runtime = await createRuntime({ env: { HOME: process.cwd() } });
      console.log((await runtime.care.search("skill authoring"))[0]?.id);
      await runtime.close();`,
  });
  await type(`npm install '${tarballs}'/*.tgz @types/node@20`, folder);
  await type(`'${root}/node_modules/.bin/tsc' --strict --module nodenext --types node all.mts`, folder);
  expect(await type("node all.mjs", folder)).toBe("skill-authoring\n");
});
