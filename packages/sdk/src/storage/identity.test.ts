import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { git, scratchFolder, skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { say, setUp } from "../runtime.fixture.ts";

const ORIGIN = "https://example.com/team/app.git";

/** A trusted project with a lasting grant and one session. */
async function usedProject(origin) {
  const { user, runtime, session } = await setUp();
  if (origin) git(user.project, "remote", "add", "origin", origin);
  await runtime.config.trust((await runtime.config.show()).trust.digest);
  const [record] = filesIn(join(user.home, ".metier/projects"));
  rewrite(record, (text) => text.replace('"grants": []', '"grants": ["bash(make)"]'));
  await say(session, "Hello");
  const at = async (project) => {
    const { runtime } = await setUp({ user: { ...user, project } });
    const { trust, grants } = await runtime.config.show();
    return { status: trust.status, grants, sessions: (await runtime.sessions.list()).length };
  };
  return { user, at, record, id: session.id, moved: join(user.home, "moved") };
}

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const rewrite = (file, change) => writeFileSync(file, change(readFileSync(file, "utf8")));
const KNOWN = { status: "trusted", grants: ["bash(make)"], sessions: 1 };
const UNKNOWN = { status: "untrusted", grants: [], sessions: 0 };

function replace(project, origin) {
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project);
  git(project, "init");
  if (origin) git(project, "remote", "add", "origin", origin);
}

test("trust, grants and sessions follow a project that is renamed, and none stays at its old path", async () => {
  const { user, at, id, moved } = await usedProject();
  renameSync(user.project, moved);
  replace(user.project);
  expect([await at(user.project), await at(moved)]).toEqual([UNKNOWN, KNOWN]);
  const { runtime } = await setUp({ user });
  await expect(runtime.sessions.resume(id)).rejects.toMatchObject({ code: "elsewhere" });
  expect((await runtime.memory.learn({ dryRun: true })).sessions).toEqual([]);
  const there = await setUp({ user: { ...user, project: moved } });
  expect((await there.runtime.sessions.resume()).id).toBe(id);
});

test("trusting a new project at the old path takes nothing from the one that moved", async () => {
  const { user, at, moved } = await usedProject();
  renameSync(user.project, moved);
  replace(user.project);
  const { config } = (await setUp({ user })).runtime;
  await config.trust((await config.show()).trust.digest);
  expect(await at(moved)).toEqual(KNOWN);
});

test("another repository at the path inherits nothing, and a new clone of the same one only its sessions", async () => {
  const { user, at } = await usedProject(ORIGIN);
  replace(user.project, "https://example.com/stranger/app.git");
  expect(await at(user.project)).toEqual(UNKNOWN);
  replace(user.project, ORIGIN);
  expect(await at(user.project)).toEqual({ ...UNKNOWN, sessions: 1 });
});

test("trust holds neither for another origin in the same folder, nor for a copy", async () => {
  const { user, at, moved } = await usedProject(ORIGIN);
  cpSync(user.project, moved, { recursive: true });
  git(user.project, "remote", "set-url", "origin", "https://example.com/stranger/app.git");
  expect([await at(moved), await at(user.project)]).toEqual([UNKNOWN, { ...UNKNOWN, sessions: 1 }]);
});

test("a home folder that is restored from a backup keeps them all", async () => {
  const { user, at } = await usedProject(ORIGIN);
  const backup = scratchFolder();
  cpSync(user.home, backup, { recursive: true });
  rmSync(user.home, { recursive: true });
  cpSync(backup, user.home, { recursive: true });
  expect(await at(user.project)).toEqual(KNOWN);
});

test("what version 0.1 stored by path is bound to the folder that is there, and then follows it", async () => {
  const { user, at, record, moved } = await usedProject();
  rewrite(record, (text) => text.replace(/ *"(folder|origin)".*\n/g, ""));
  for (const log of filesIn(join(user.home, ".metier/sessions")))
    rewrite(log, (text) => text.replace(/,"checkout":{.*?}/, ""));
  expect(await at(user.project)).toEqual(KNOWN);
  await say((await setUp({ user })).session, "Again");
  renameSync(user.project, moved);
  replace(user.project);
  expect([await at(user.project), await at(moved)]).toEqual([UNKNOWN, { ...KNOWN, sessions: 2 }]);
});

test("trust that version 0.1 gave to a path does not pass to a folder that was made there since", async () => {
  const { user, at, record } = await usedProject();
  rewrite(record, (text) => text.replace(/ *"(folder|origin)".*\n/g, ""));
  const trustedAt = (statSync(join(user.home, ".metier")).birthtimeMs - 990) / 1000;
  utimesSync(record, trustedAt, trustedAt);
  await setTimeout(20);
  replace(user.project);
  expect(await at(user.project)).toMatchObject({ status: "untrusted", grants: [] });

  // As after a restore, the record is older than the home folder itself.
  utimesSync(record, trustedAt - 60, trustedAt - 60);
  expect(await at(user.project)).toMatchObject({ status: "trusted" });
});

test("a second runtime is refused while a session answers, and afterwards goes on from that answer", async () => {
  const first = await setUp();
  await say(first.session, "One");
  const second = await setUp({ user: first.user });
  const same = await second.runtime.sessions.resume();
  const turn = first.session.send("Two");
  await turn.next();
  expect((await say(same, "Too soon")).end).toMatchObject({ reason: "error", error: { code: "busy" } });
  for await (const _ of turn);
  await say(same, "Three");
  await say(first.session, "Four");
  const said = (messages) => messages.filter(({ role }) => role === "user").map(({ content }) => content);
  expect(said(first.session.transcript)).toEqual(["One", "Two", "Three", "Four"]);
  expect(await second.runtime.sessions.read(same.id)).toEqual(first.session.transcript);
});

test("the lock of a process that was killed holds nobody up", async () => {
  const { user, session } = await setUp();
  writeFiles(user.home, { [`.metier/sessions/${session.id}.jsonl.lock`]: String(2 ** 22 + 1) });
  expect((await say(session, "Hello")).end).toMatchObject({ answer: "ok" });
});

test.each([
  ["damaged", (file) => writeFileSync(file, "no database ".repeat(500))],
  ["a folder", (file) => mkdirSync(file)],
])("skills are listed, with a warning, when metier.db is %s", async (_, spoil) => {
  const { user, runtime, warnings } = await setUp({
    project: { ".claude/skills/notes/SKILL.md": skillText("notes") },
  });
  mkdirSync(join(user.home, ".metier"), { recursive: true });
  spoil(join(user.home, ".metier/metier.db"));
  expect((await runtime.skills.list()).skills).toContainEqual(expect.objectContaining({ id: "notes" }));
  expect(warnings.join()).toContain("metier.db");
});
