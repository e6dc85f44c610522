import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { treeAt } from "@metier/testkit";
import { memoryStorage } from "@metier/versioning";
import { expect, test } from "vitest";
import { setUp } from "../library.fixture.ts";

const hasNativeModule = () =>
  Object.keys(createRequire(import.meta.url).cache).some((path) => path.endsWith(".node"));

test("a host's own storage keeps every version, with no home folder and no native module", async () => {
  const { open, home, project, context } = setUp();
  const { write, timeline, isTrial, revert } = open({
    storage: { versions: memoryStorage() },
    skillsDirs: ["skills"],
  });
  await Promise.all(["One.", "Two.", "Three."].map((body) => write(body)));
  expect([(await timeline()).length, await isTrial()]).toEqual([3, true]);
  await revert();
  expect(treeAt(project)).toEqual({ skills: "/" });
  expect([existsSync(join(home, ".metier")), hasNativeModule()]).toEqual([false, false]);
  await context.storage.withLock(async () => {});
  expect(hasNativeModule()).toBe(true);
});

test("a host that keeps no versions is told so, and nothing is overwritten", async () => {
  const { open, project } = setUp();
  await expect(open({ storage: {}, skillsDirs: ["skills"] }).write("One.")).rejects.toThrow(
    "storage.versions",
  );
  expect(treeAt(project)).toEqual({});
});
