import { existsSync } from "node:fs";
import { hasProgram, scratchFolder } from "@metier/testkit";
import { expect, it, onTestFinished } from "vitest";
import { createShell } from "../shell/create-shell.ts";
import { checkSandbox } from "./check-sandbox.ts";
import { wallProbes } from "./probes.ts";
import { probe } from "./run.ts";
import { createStage } from "./stage.ts";

const { signal } = new AbortController();

it("fails every wall of a shell that has none", async () => {
  const stage = await createStage();
  const env = {
    PATH: process.env.PATH,
    HOME: stage.workspace.home,
    NODE: process.execPath,
    TMPDIR: scratchFolder(),
  };
  const shell = createShell(stage.workspace, { env, secretNames: [] });
  onTestFinished(() => shell.close());
  const unconfined: typeof shell = {
    ...shell,
    run: (command, options) => shell.run(command, { ...options, outside: true }),
    start: (command, options) => shell.start(command, { ...options, outside: true }),
  };
  const checks = await probe(unconfined, stage, signal).finally(stage.close);
  expect(checks.filter(({ status }) => status === "fail").map(({ name }) => name)).toEqual(
    Object.keys(wallProbes(stage)),
  );
  expect(existsSync(stage.workspace.root)).toBe(false);
});

it.runIf(process.platform === "darwin" || hasProgram("bwrap"))(
  "finds that this machine's sandbox holds",
  async () => {
    const checks = await checkSandbox(process.env.PATH, scratchFolder(), signal);
    expect(checks.filter(({ status }) => status !== "ok")).toEqual([]);
    expect(checks).toHaveLength(15);
  },
);

it.runIf(process.platform === "linux")("says how to get a sandbox", async () => {
  expect(await checkSandbox(scratchFolder(), scratchFolder(), signal)).toMatchObject([
    { status: "fail", detail: expect.stringContaining("apt install bubblewrap") },
  ]);
});
