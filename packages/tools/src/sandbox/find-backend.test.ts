import { chmodSync, readFileSync } from "node:fs";
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import { expect, it, onTestFinished, vi } from "vitest";
import { setUp } from "../tools.fixture.ts";

it.runIf(process.platform === "linux")(
  "gives the manual's remedy where AppArmor stops bubblewrap",
  async () => {
    const PATH = scratchFolder({
      bwrap: "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1",
    });
    chmodSync(join(PATH, "bwrap"), 0o755);
    // The kernel's switch, as Ubuntu 24.04 sets it.
    const read = vi.spyOn(fs, "readFile").mockResolvedValue("1\n");
    syncBuiltinESMExports();
    onTestFinished(() => {
      read.mockRestore();
      syncBuiltinESMExports();
    });
    const { shell, warnings } = setUp({}, { env: { PATH } });
    expect(await shell.isSandboxed()).toBe(false);
    const remedy = warnings[0]?.split("\n")[1]?.replace(PATH, "/usr/bin");
    expect(remedy).toContain("apparmor_parser");
    expect(readFileSync(new URL("../../../../doc/sandbox.md", import.meta.url), "utf8")).toContain(remedy);
  },
);

it("sends a user of Windows to WSL, before any question", async () => {
  const { call, warnings } = setUp();
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  const result = await call("bash", { command: "ls" }).finally(() => platform.mockRestore());
  expect([result, ...warnings]).toEqual([
    expect.stringMatching(/^error.*WSL 2/),
    expect.stringContaining("WSL 2"),
  ]);
});
