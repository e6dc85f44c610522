import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createUser, png, scratchFolder, startEndpoint } from "../testkit/src/index.ts";
import { packages, root } from "../workspace.mjs";

const REPLY = "A reply from the endpoint.";
// A `ts` block is a whole program. A `text` block straight after it is what it prints.
const EXAMPLE = /^```ts\n(?<code>.*?)^```\n(?:\n```text\n(?<output>.*?)^```)?/gms;

const pages = [...packages.map((folder) => `${folder}/README.md`), "doc/sdk.md"];
const examplesIn = (page) =>
  [...readFileSync(join(root, page), "utf8").matchAll(EXAMPLE)].map(({ groups }, index) => ({
    page,
    number: index + 1,
    ...groups,
  }));

/** Compiles a program as a third party would, strictly and against the built types. Resolves to its file. */
async function compile(code) {
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    strict: true,
    skipLibCheck: true,
    types: ["node"],
  };
  const folder = scratchFolder({ "example.mts": code, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const links = [
    ...packages.map((path) => [`@metier/${basename(path)}`, path]),
    ["@types/node", "node_modules/@types/node"],
    ["zod", "packages/core/node_modules/zod"],
  ];
  for (const [name, target] of links) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, target), link);
  }
  await promisify(execFile)(join(root, "node_modules/.bin/tsc"), { cwd: folder }).catch(({ stdout }) => {
    throw new Error(stdout);
  });
  return join(folder, "example.mjs");
}

test.each(pages)("%s has an example", (page) => {
  expect(examplesIn(page)).not.toHaveLength(0);
});

test.each(pages.flatMap(examplesIn))(
  "example $number of $page compiles and runs",
  async ({ code, output }) => {
    const { project, env } = createUser({ project: { "policies/.keep": "", "shot.png": png() } });
    const endpoint = await startEndpoint(() => REPLY);
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [await compile(code)], {
      cwd: project,
      env: { ...env, ...endpoint.env },
    });
    expect(stderr).toBe("");
    expect(stdout.trim()).toBe(output?.trim() ?? (endpoint.requests.length > 0 ? REPLY : ""));
  },
);

test("an example that misuses the API does not compile", async () => {
  await expect(
    compile('import { createRuntime } from "@metier/sdk"; createRuntime({ cwd: 1 });'),
  ).rejects.toThrow("TS2322");
});
