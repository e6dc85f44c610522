import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git, skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { setUp } from "../library.fixture.ts";

const WRITTEN = ["agent write trial"];

async function projectWithTrial(origin?: string) {
  const user = setUp();
  if (origin) git(user.project, "remote", "add", "origin", origin);
  await user.write("One.");
  git(user.project, "add", "--all");
  git(user.project, "commit", "--message", "Add a skill");
  const other = join(user.home, "other");
  return { ...user, other, timelineThere: () => user.open({ cwd: other }).timeline() };
}

test("another project's skill of the same name and text has a history of its own", async () => {
  const { other, read, timelineThere } = await projectWithTrial();
  writeFiles(other, { ".metier/skills/notes/SKILL.md": read(".metier/skills/notes/SKILL.md") });
  expect(await timelineThere()).toEqual([]);
});

test("a new project at an old one's path does not inherit its history", async () => {
  const { project, open } = await projectWithTrial();
  rmSync(project, { recursive: true });
  writeFiles(project, { ".metier/skills/notes/SKILL.md": skillText("notes") });
  expect(await open().timeline()).toEqual([]);
});

test("a project that was moved keeps its history, even across file systems; a copy starts its own", async () => {
  const { project, other, home, open, timelineThere } = await projectWithTrial();
  renameSync(project, other);
  expect(await timelineThere()).toEqual(WRITTEN);
  const [copy, moved] = [join(home, "copy"), join(home, "moved")];
  for (const folder of [copy, moved]) cpSync(other, folder, { recursive: true });
  expect(await open({ cwd: copy }).timeline()).toEqual([]);
  rmSync(other, { recursive: true });
  expect(await open({ cwd: moved }).timeline()).toEqual(WRITTEN);
});

test("a clone and a worktree find the project's history", async () => {
  const { project, home, open, timelineThere } = await projectWithTrial();
  git(project, "worktree", "add", "../tree");
  expect(await open({ cwd: join(home, "tree") }).timeline()).toEqual(WRITTEN);
  git(home, "clone", "--bare", "project", "remote.git");
  rmSync(project, { recursive: true });
  git(home, "clone", "remote.git", "other");
  expect(await timelineThere()).toEqual(WRITTEN);
});

test.each([
  ["git@example.com:team/app.git", WRITTEN],
  ["ssh://git@example.com:22/Team/app/", WRITTEN],
  ["https://example.com/team/made-from-app", []],
])("a project with an origin needs no note of its id: a clone from %s", async (origin, expected) => {
  const { project, other, home, timelineThere } = await projectWithTrial(
    "https://me@example.com/team/app.git",
  );
  expect(existsSync(join(project, ".metier/project.json"))).toBe(false);
  git(home, "clone", "project", "other");
  git(other, "remote", "set-url", "origin", origin);
  expect(await timelineThere()).toEqual(expected);
});

test("a user's skill has one history in every project", async () => {
  const { write, home, open } = setUp();
  await write("One.", { scope: "user" });
  mkdirSync(join(home, "other"));
  expect(await open({ cwd: join(home, "other") }).timeline()).toEqual(WRITTEN);
});
