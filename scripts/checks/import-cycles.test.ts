import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../testkit/src/index.ts";

const SCRIPT = fileURLToPath(new URL("../import-cycles.mjs", import.meta.url));
const ONE_WAY = {
  "index.ts": 'export { page } from "./ui/page.tsx";',
  "ui/page.tsx": 'import { read } from "../data/read.ts";\nimport "./button.tsx";',
  "ui/button.tsx": 'import "./page.tsx";',
  "data/read.ts": 'import { join } from "node:path";',
  "data/read.test.ts": 'import "../index.ts";',
};

function check(files) {
  const src = scratchFolder();
  writeFiles(src, files);
  return spawnSync(process.execPath, [SCRIPT, src], { encoding: "utf8" });
}

test("imports that go one way pass, whatever tests import, or files of one folder", () => {
  expect(check(ONE_WAY)).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ["a type import", 'import type {\n  Props,\n} from "../../ui/button.tsx";', "ui/button.tsx"],
  ["a dynamic import", 'const later = () => import(\n  "../../ui/button.tsx"\n);', "ui/button.tsx"],
  ["a re-export, through three", 'export * from "../../index.ts";', "index.ts"],
])("a planted cycle fails, by %s", (_, text, target) => {
  const { status, stderr } = check({ ...ONE_WAY, "data/deep/planted.ts": text });
  expect(status).toBe(1);
  expect(stderr).toContain(`data/deep/planted.ts imports ${target}`);
  expect(stderr).toContain("ui/page.tsx imports data/read.ts");
});
