import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { hasProgram, treeAt, writeFiles } from "@metier/testkit";
import { build } from "esbuild";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkHistory } from "../history/check.ts";
import { setUp } from "../library.fixture.ts";
import type { Job } from "./worker.fixture.ts";

type User = ReturnType<typeof setUp>;

const NOBODY = 65_534;
const KILLS = Number(process.env.KILLS ?? 200);
const KILLS_EACH = KILLS / 4;
const folder = mkdtempSync(join(tmpdir(), "metier-worker-"));
const worker = join(folder, "worker.mjs");

beforeAll(async () => {
  const require = createRequire(import.meta.url);
  const libsql = require.resolve("libsql", {
    paths: [fileURLToPath(new URL("../../../store", import.meta.url))],
  });
  await build({
    entryPoints: [fileURLToPath(new URL("worker.fixture.ts", import.meta.url))],
    outfile: worker,
    bundle: true,
    minify: true,
    format: "esm",
    platform: "node",
    conditions: ["@metier/source"],
    mainFields: ["module", "main"],
    alias: { libsql },
    external: [libsql],
    banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  });
});
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a worker, under `wrapper` if there is one. With `killAfter`, it is killed that many ms into applying. */
async function work(user: User, job: Job, { killAfter = -1, wrapper = [] as string[] } = {}) {
  const [command = "", ...args] = [...wrapper, process.execPath, worker, JSON.stringify(job)];
  const child = spawn(command, args, {
    cwd: user.project,
    env: user.env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  if (killAfter >= 0) child.stdout.once("data", () => setTimeout(() => child.kill("SIGKILL"), killAfter));
  await once(child, "close");
  return child.signalCode ? { killed: true } : JSON.parse(output.trim().split("\n").at(-1) ?? "");
}

test("8 processes that write one skill at once lose no version", async () => {
  const user = setUp();
  const texts = Array.from({ length: 8 }, (_, writer) => [1, 2, 3].map((turn) => `writer-${writer}-${turn}`));
  const ends = await Promise.all(texts.map((own) => work(user, { action: "write", texts: own })));
  expect(ends.flatMap(({ error }) => error ?? [])).toEqual([]);

  const { versions, unrecorded } = await user.changes.history("notes");
  const bodies = [];
  for (const { version } of versions) {
    const { files } = await user.changes.files("notes", { version });
    bodies.push(
      files
        .find(({ path }) => path === "SKILL.md")
        ?.text?.trim()
        .split("\n")
        .at(-1),
    );
  }
  expect([bodies.sort(), unrecorded]).toEqual([texts.flat().sort(), false]);
});

/** Kills a change that goes to and fro between two states. Half die at a random call, half at a random time. */
async function killRepeatedly(user: User, action: Job["action"]): Promise<number> {
  const states = [];
  const lengths = [];
  for (const text of ["a", "b"]) {
    lengths.push(await work(user, { action, texts: [text] }));
    states.push(treeAt(user.project));
  }
  const evidenceIn = (state) =>
    Object.entries(state).filter(([path]) => path.startsWith(".metier/evidence/"));
  expect(evidenceIn(states[0])).not.toEqual(evidenceIn(states[1]));
  const shares = fc.sample(fc.noBias(fc.nat(999)), KILLS_EACH * 10).map((share) => share / 1000);
  let [at, kills, torn] = [1, 0, 0];

  for (const share of shares) {
    if (kills === KILLS_EACH) break;
    const before = await user.timeline();
    const { calls, ms } = lengths[1 - at];
    const job = { action, texts: [at === 0 ? "b" : "a"] };
    const end = await (kills % 2
      ? work(user, job, { killAfter: share * ms })
      : work(user, { ...job, dieAt: 1 + Math.floor(share * calls) }));
    expect(end.error).toBeUndefined();
    if (end.killed) kills++;
    if (!states.some((state) => isDeepStrictEqual(state, treeAt(user.project))) && ++torn % 5 === 0)
      await work(user, { action: "recover", dieAt: 2 + Math.floor(share * 6) });

    const { versions, unrecorded } = await user.changes.history("notes");
    const landed = versions.length - before.length;
    at = (at + landed) % 2;
    expect(landed).toBeLessThanOrEqual(1);
    expect(treeAt(user.project)).toEqual(states[at]);
    expect([unrecorded, versions.some(({ action }) => action === "edit")]).toEqual([false, false]);
    expect((await user.changes.diff("notes", { from: versions.length })).files).toEqual([]);
  }
  expect([kills, user.warnings]).toEqual([KILLS_EACH, []]);
  return torn;
}

test("kills leave the old or the new skill and evidence file whole at the next start, as history says", {
  timeout: KILLS * 6_000,
}, async () => {
  const [writing, installing, reverting, withdrawing] = [setUp(), setUp(), setUp(), setUp()];
  await work(writing, { action: "write", texts: ["b"] });
  await work(installing, { action: "install", texts: ["b"] });
  await work(withdrawing, { action: "install", texts: ["b"] });
  for (const text of ["a", "b"]) {
    await work(reverting, { action: "install", texts: [text] });
    await reverting.promote();
  }
  const torn = await Promise.all([
    killRepeatedly(writing, "write"),
    killRepeatedly(installing, "install"),
    killRepeatedly(reverting, "revert"),
    killRepeatedly(withdrawing, "revert"),
  ]);
  // The kills prove something only if some left the disk in neither state.
  expect(Math.min(...torn)).toBeGreaterThan(0);
});

test("recovery keeps what a person wrote after the kill, as a trial", async () => {
  const user = setUp();
  await work(user, { action: "write", texts: ["a", "b"] });
  const { calls } = await work(user, { action: "write", texts: ["a"] });
  await user.promote();
  await work(user, { action: "write", texts: ["b"], dieAt: calls - 4 });
  expect(existsSync(join(user.home, ".metier/journal/journal.json"))).toBe(true);
  writeFiles(user.project, { ".metier/skills/notes/shared/0.md": "mine" });
  expect(await user.isTrial()).toBe(true);
  expect(treeAt(join(user.project, ".metier/skills/notes/shared"))).toEqual({
    "0.md": "mine",
    "1.md": "a",
    "2.md": "a",
    "3.md": "a",
  });
});

test("a change that was killed is undone in a project that has since been renamed, whichever is opened first", async () => {
  const user = setUp();
  await work(user, { action: "write", texts: ["a", "b"] });
  const { calls } = await work(user, { action: "write", texts: ["a"] });
  const before = treeAt(user.project);
  await work(user, { action: "write", texts: ["b"], dieAt: calls - 4 });
  const moved = join(user.home, "moved");
  renameSync(user.project, moved);
  expect(treeAt(moved)).not.toEqual(before);
  mkdirSync(user.project);
  await user.open().write("In a new project at the old path.");
  const there = user.open({ cwd: moved });
  expect([await there.isTrial(), treeAt(moved), there.warnings]).toEqual([true, before, []]);
});

test.each(["", '{"v":1,"receipt":{"key":"proj', "null"])(
  "a torn journal is named, with the way out: %j",
  async (text) => {
    const { home, write, context, warnings } = setUp();
    const journal = join(home, ".metier/journal");
    writeFiles(journal, { "journal.json": text });
    const problem = {
      code: "damaged-journal",
      message: expect.stringMatching(/journal\.json is damaged.*delete .*journal\.$/),
    };
    await expect(write("One.")).rejects.toMatchObject(problem);
    expect([await checkHistory(context), warnings.length > 0]).toMatchObject([[problem], true]);
    rmSync(journal, { recursive: true });
    await write("One.");
    expect(await checkHistory(context)).toEqual([]);
  },
);

describe("a change that cannot be written says why, and changes nothing", () => {
  async function installed() {
    const user = setUp();
    await work(user, { action: "install", texts: ["a"] });
    const before = treeAt(user.project);
    const expectUnchanged = async () => {
      expect(treeAt(user.project)).toEqual(before);
      expect(await user.timeline()).toEqual(["install install trial"]);
    };
    return { user, expectUnchanged };
  }

  test.each([".agents/skills/notes/shared", ".metier", "../.metier"])("%s is read-only", async (path) => {
    const { user, expectUnchanged } = await installed();
    const uid = process.getuid?.() === 0 ? NOBODY : undefined;
    if (uid) execFileSync("chown", ["-R", String(uid), user.home]);
    chmodSync(join(user.project, path), 0o555);
    const { error } = await work(user, { action: "install", texts: ["b"], uid });
    chmodSync(join(user.project, path), 0o755);
    expect(error).toMatchObject({ code: "read-only", message: expect.stringContaining("permissions") });
    await expectUnchanged();
  });

  test.runIf(process.platform === "linux" && hasProgram("bwrap"))("the disk is full", async () => {
    const { user, expectUnchanged } = await installed();
    const [skills, copy] = [join(user.project, ".agents"), join(user.home, "copy")];
    mkdirSync(copy);
    // A small file system stands over the skills; what the worker leaves on it is copied out to be compared.
    const script =
      'cp -a ../copy/skills .agents && rm -r ../copy/skills && "$@" && cp -a .agents/skills ../copy';
    execFileSync("cp", ["-a", `${skills}/.`, copy]);
    const mount = ["bwrap", "--dev-bind", "/", "/", "--size", "131072", "--tmpfs", skills];
    const wrapper = [...mount, "sh", "-c", script, "sh"];
    const { error } = await work(user, { action: "install", texts: ["b"], ballast: 200_000 }, { wrapper });
    expect(error).toMatchObject({ code: "disk-full", message: expect.stringContaining("Free some space") });
    expect(treeAt(copy)).toEqual(treeAt(skills));
    await expectUnchanged();
  });

  test("there is room for the files, but not for their version", async () => {
    const { user, expectUnchanged } = await installed();
    // In blocks of 512 bytes: the ballast fits in a file of its own, but not in the database's log.
    const wrapper = ["sh", "-c", 'ulimit -f 400 && exec "$@"', "sh"];
    const { error } = await work(user, { action: "install", texts: ["b"], ballast: 200_000 }, { wrapper });
    expect(error).toMatchObject({ code: "disk-full", message: expect.stringContaining("metier.db") });
    await expectUnchanged();
  });
});
