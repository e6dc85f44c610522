import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import { expect, it, onTestFinished, vi } from "vitest";
import { withTemporaryFolder } from "./temporary.ts";

it("deletes the folders of a process that is gone, and no others", async () => {
  const parent = scratchFolder({ "metier-verify-old/a": "", "metier-verify-new/a": "", "other/a": "" });
  vi.stubEnv("TMPDIR", parent);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["metier-verify-old", "other"]) utimesSync(join(parent, name), 0, 0);

  await withTemporaryFolder(async (running) => {
    mkdirSync(join(running.replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`), "run"), {
      recursive: true,
    });
    await withTemporaryFolder(async () => {});
    expect(readdirSync(parent).sort()).toEqual([basename(running), "metier-verify-new", "other"].sort());
  });
});
