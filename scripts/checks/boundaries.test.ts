import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../testkit/src/index.ts";
import { root } from "../workspace.mjs";

const manifestOf = (folder, base = root) =>
  JSON.parse(readFileSync(join(base, folder, "package.json"), "utf8"));

function boundariesWith(plant) {
  const copy = scratchFolder();
  const files = execFileSync("git", ["ls-files", "-z", "*.json", "*.yaml", "packages/skills/src"], {
    cwd: root,
    encoding: "utf8",
  });
  for (const file of files.split("\0").filter(Boolean)) cpSync(join(root, file), join(copy, file));
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  plant(copy);
  const { status, stdout, stderr } = spawnSync(join(root, "node_modules/.bin/turbo"), ["boundaries"], {
    cwd: copy,
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

const plantImport = (copy) =>
  writeFiles(copy, { "packages/skills/src/planted.ts": 'export { runAgent } from "@metier/core";\n' });

test("the boundary check passes as the code stands", () => {
  expect(boundariesWith(() => {})).toMatchObject({ status: 0 });
});

test("an import of core from skills fails", () => {
  expect(boundariesWith(plantImport)).toMatchObject({
    status: 1,
    output: expect.stringContaining("@metier/core"),
  });
});

test("declaring that dependency does not make it pass", () => {
  const result = boundariesWith((copy) => {
    plantImport(copy);
    const manifest = manifestOf("packages/skills", copy);
    manifest.dependencies["@metier/core"] = "workspace:^";
    writeFiles(copy, { "packages/skills/package.json": JSON.stringify(manifest) });
  });
  expect(result).toMatchObject({ status: 1, output: expect.stringContaining("allowlist") });
});

// Tags govern workspace packages only, and reach through them, so these two rules are read off the manifests.
test.each([
  ["versioning", []],
  ["skills", ["@metier/versioning", "yaml"]],
  // An image's size is read from its header, and questions wait in the one kind of queue.
  ["core", ["image-dimensions", "p-limit", "zod"]],
  // Neither SDK has a public stream reader, and Node 20 has no proxy support.
  ["providers", ["@anthropic-ai/sdk", "@metier/core", "eventsource-parser", "openai", "undici"]],
])("%s depends on nothing beyond its list", (name, allowed) => {
  expect(Object.keys(manifestOf(`packages/${name}`).dependencies ?? {})).toEqual(allowed);
});

test.each(readdirSync(join(root, "apps")))("the %s app reaches Metier through the sdk alone", (app) => {
  const ours = Object.keys(manifestOf(`apps/${app}`).dependencies).filter((name) =>
    name.startsWith("@metier/"),
  );
  expect(ours).toEqual(["@metier/sdk"]);
});
