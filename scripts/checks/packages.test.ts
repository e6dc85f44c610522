import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packageManager, packages, root } from "../workspace.mjs";

const product = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const destination = mkdtempSync(join(tmpdir(), "metier-test-"));

beforeAll(() => {
  const pack = ["--filter", "./packages/*", "pack", "--out", join(destination, "%s.tgz")];
  execFileSync("npx", ["--yes", packageManager, ...pack], { cwd: root, stdio: "pipe" });
});
afterAll(() => rmSync(destination, { recursive: true }));

describe.each(packages)("%s, packed", (folder) => {
  const tarball = join(destination, `metier-${basename(folder)}.tgz`);
  const read = (path) => execFileSync("tar", ["-xzOf", tarball, `package/${path}`], { encoding: "utf8" });

  test("is clean under publint, suggestions included", async () => {
    const { messages, pkg } = await publint({
      pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  test("holds its licence, README and API, and no source or test", () => {
    const paths = execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" }).split("\n");
    expect(read("LICENSE")).toBe(readFileSync(join(root, "LICENSE"), "utf8"));
    expect(read("README.md")).toContain(`# @metier/${basename(folder)}`);
    expect(read("API.md")).toContain(`# The API of @metier/${basename(folder)}`);
    expect(paths.filter((path) => /^package\/src\/|\.(test|fixture)\./.test(path))).toEqual([]);
  });

  test("has the product's version, licence and engines, and names nothing of the workspace", () => {
    const manifest = JSON.parse(read("package.json"));
    expect(manifest).toMatchObject({
      version: product.version,
      license: product.license,
      engines: product.engines,
    });
    expect(JSON.stringify([manifest.exports, manifest.dependencies])).not.toMatch(
      /workspace:|@metier\/source/,
    );
  });
});
