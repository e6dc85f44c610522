import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { skillText, treeAt, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { installedPlace } from "../folders/places.ts";
import { isAccepted } from "../history/acceptance.ts";
import { readLock } from "../history/lock-file.ts";
import { OVERRIDE, setUp } from "../library.fixture.ts";

const FOLDER = ".agents/skills/notes";
const LOCK = ".metier/skills.lock.json";

test("files, run bits, the lock entry and the link go and come back together", async () => {
  const { planInstall, promote, revert, remove, project, context } = setUp();
  await (await planInstall("one", { "run.sh": "echo one", data: new Uint8Array([0, 255]) })).apply();
  await promote();
  // The evidence file goes on listing a trial that was reverted.
  const skillFiles = () =>
    Object.fromEntries(
      Object.entries(treeAt(project)).filter(([path]) => !path.startsWith(".metier/evidence/")),
    );
  const first = skillFiles();
  expect(first).toMatchObject({
    ".claude/skills/notes": `-> ../../${FOLDER}`,
    [`${FOLDER}/run.sh`]: "*echo one",
  });
  expect((await planInstall("one", { "run.sh": "echo one", data: new Uint8Array([0, 255]) })).unchanged).toBe(
    true,
  );

  await (await planInstall("two", { "data/now-a-folder.txt": "two" }, { action: "update" })).apply();
  expect(readLock(context, "project").notes?.commit).toBe("two");
  await revert();
  expect(skillFiles()).toEqual(first);

  await remove();
  expect(readLock(context, "project")).toEqual({});
  expect(treeAt(join(project, ".claude/skills"))).toEqual({});
  await revert();
  expect(skillFiles()).toEqual(first);
});

test("the user's evals survive update and revert, and the source's follow the source", async () => {
  const { planInstall, revert, project } = setUp();
  const evals = join(project, FOLDER, "evals");
  await (
    await planInstall("one", { "evals/theirs.json": "1", "evals/shared.json": "1", "evals/old.json": "1" })
  ).apply();
  writeFiles(evals, { "mine.json": "mine", "shared.json": "mine" });
  await (
    await planInstall("two", { "evals/theirs.json": "2", "evals/shared.json": "2" }, { action: "update" })
  ).apply();
  const mine = { "mine.json": "mine", "shared.json": "mine" };
  expect(treeAt(evals)).toEqual({ ...mine, "theirs.json": "2" });
  await revert(1);
  expect(treeAt(evals)).toEqual({ ...mine, "theirs.json": "1", "old.json": "1" });
  await revert();
  expect([treeAt(evals), existsSync(join(project, FOLDER, "SKILL.md"))]).toEqual([mine, false]);
});

test("a block is lifted for exactly the accepted content, which can then be promoted and restored", async () => {
  const { planInstall, promote, remove, revert, context, project } = setUp();
  const blocked = await planInstall(OVERRIDE);
  await expect(blocked.apply()).rejects.toThrow(`--accept ${blocked.digest}`);
  expect(treeAt(project)).toEqual({});
  const accept = [blocked.digest];
  expect((await planInstall(OVERRIDE, { "more.md": "more" }, { accept })).blocked).toBe(true);
  await (await planInstall(OVERRIDE, {}, { accept })).apply();
  expect(readLock(context, "project").notes?.accepted).toBe(blocked.digest);
  writeFiles(join(project, FOLDER), { "evals/mine.json": "{}" });
  expect(await isAccepted(context, installedPlace(context, "notes", "project"), false)).toBe(true);
  await promote();
  await remove();
  await revert();
  expect(readLock(context, "project").notes?.accepted).toBe(blocked.digest);
});

test("an acceptance in the lock file of a project that is not trusted counts for nothing", async () => {
  const { planInstall, project } = setUp();
  const { digest } = await planInstall(OVERRIDE);
  writeFiles(project, {
    [LOCK]: JSON.stringify({ version: 1, skills: { notes: { source: "x", digest, accepted: digest } } }),
  });
  expect((await planInstall(OVERRIDE, {}, { action: "sync" })).blocked).toBe(true);
});

test.each(["../out.txt", "/out.txt", ".git/config"])("nobody can accept the path %s", async (path) => {
  const { planInstall } = setUp();
  const { digest } = await planInstall("one", { [path]: "x" });
  await expect((await planInstall("one", { [path]: "x" }, { accept: [digest] })).apply()).rejects.toThrow(
    "cannot be accepted",
  );
});

test("a lock file from Windows is read, and others' entries and unknown fields are kept in order", async () => {
  const skills = {
    zebra: { source: "z", digest: "d", later: true },
    constructor: { source: "c", digest: "d" },
  };
  const text = `\ufeff${JSON.stringify({ version: 1, skills }, null, 2).replaceAll("\n", "\r\n")}`;
  const { planInstall, read } = setUp({ project: { [LOCK]: text } });
  await (await planInstall("one")).apply();
  const written = JSON.parse(read(LOCK)).skills;
  expect(Object.keys(written)).toEqual(["constructor", "notes", "zebra"]);
  expect(written.zebra).toEqual(skills.zebra);
});

test.each([
  ["<<<<<<< HEAD\n{}\n=======\n", "merge conflict"],
  ['{"version": 1,', "not valid JSON"],
  ['{"version": 2, "skills": {}}', "newer Metier"],
  ['{"version": 1, "skills": {"a": {"digest": "d"}}}', "skills.a.source"],
])("a broken lock file is named, and never overwritten: %j", async (text, cause) => {
  const { planInstall } = setUp({ project: { [LOCK]: text } });
  await expect(planInstall("one")).rejects.toThrow(cause);
});

test("the link replaces nothing, and is not needed where the two folders are one", async () => {
  const taken = setUp({ project: { ".claude/skills/notes/SKILL.md": skillText("notes") } });
  await expect(taken.planInstall("one")).rejects.toThrow("is already there");

  const { planInstall, remove, project } = setUp();
  for (const folder of [".claude", ".agents/skills"]) mkdirSync(join(project, folder), { recursive: true });
  symlinkSync("../.agents/skills", join(project, ".claude/skills"));
  await (await planInstall("one")).apply();
  expect(treeAt(project)[FOLDER]).toBe("/");
  await remove();
  expect(treeAt(join(project, ".agents/skills"))).toEqual({});
});
