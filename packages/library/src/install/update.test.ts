import { renameSync } from "node:fs";
import { git, skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { notes, setUp } from "./install.fixture.ts";

const MAIN = "skills/notes/SKILL.md";

test("an update shows its diff, lands as a trial, and keeps the link", async () => {
  const it = setUp();
  await it.install({ link: "claude" });
  await it.promote();
  const commit = it.repo.commit({ [MAIN]: notes("Two.") });
  const { preview } = await it.update();
  expect(preview.blocks.find(({ kind }) => kind === "diff").text).toContain("-One.\n+Two.");
  expect([it.skill(), await it.isTrial()]).toEqual([notes("Two."), true]);
  expect(it.lock().notes).toMatchObject({ commit, links: ["claude"] });
});

test("a commit that does not touch the skill moves no pin, and a tag stays put", async () => {
  const it = setUp({ [MAIN]: notes(), "pdf/SKILL.md": skillText("pdf") });
  git(it.repo.folder, "tag", "v1");
  await it.install({ skills: ["notes"] });
  await it.install({}, "acme/skills/pdf#v1");
  const before = it.lockText();
  it.repo.commit({ "pdf/SKILL.md": skillText("pdf", "Changed.") });
  expect(await it.update()).toMatchObject({ unchanged: true, current: ["notes", "pdf"], skipped: [] });
  expect(it.lockText()).toBe(before);
});

test("local edits are left alone while the others update, and force keeps them in history", async () => {
  const it = setUp({ [MAIN]: notes(), "pdf/SKILL.md": skillText("pdf") });
  await it.install({ all: true });
  it.edit({ "notes/mine.md": "Mine." });
  it.repo.commit({ [MAIN]: notes("Two."), "pdf/a.txt": "New." });
  expect(await it.update()).toMatchObject({ codes: ["local-edits"], current: [] });
  expect([it.skill(), it.has("pdf/a.txt")]).toEqual([notes(), true]);
  expect((await it.install({ skills: ["notes"] })).codes).toEqual(["local-edits"]);

  await it.update({ force: true });
  expect([it.skill(), it.has("notes/mine.md")]).toEqual([notes("Two."), false]);
  await it.revert(2);
  expect(it.skill("notes/mine.md")).toBe("Mine.");
});

test("the source's eval cases are updated, and the user's stay", async () => {
  const it = setUp({ [MAIN]: notes(), "skills/notes/evals/theirs.json": "1" });
  await it.install();
  it.edit({ "notes/evals/mine.json": "mine" });
  expect((await it.update()).current).toEqual(["notes"]);
  it.repo.commit({ "skills/notes/evals/theirs.json": "2" });
  await it.update();
  expect([it.skill("notes/evals/theirs.json"), it.skill("notes/evals/mine.json")]).toEqual(["2", "mine"]);
});

test("members come, move and go with their parent, but one that the user removed stays away", async () => {
  const member = (name, folder = name) => ({ [`skills/notes/${folder}/SKILL.md`]: skillText(name) });
  const it = setUp({ [MAIN]: notes(), ...member("goes"), ...member("moves"), ...member("unwanted") });
  await it.install();
  await it.remove("notes/unwanted");
  it.repo.commit({
    "skills/notes/goes": null,
    "skills/notes/moves": null,
    ...member("moves", "deep/moves"),
    ...member("comes"),
  });
  await it.update();
  expect(await it.drift()).toEqual(["notes intact", "notes/comes intact", "notes/moves intact"]);
  expect(["goes", "moves", "unwanted"].filter((name) => it.has(`notes/${name}/SKILL.md`))).toEqual([]);
});

test("a skill that has moved is followed; one that is gone or out of reach is never up to date", async () => {
  const it = setUp();
  await it.install();
  it.repo.commit({ skills: null, "plugins/a/notes/SKILL.md": notes("Two.") });
  await it.update();
  expect(it.lock().notes.subpath).toBe("plugins/a/notes");
  it.repo.commit({ plugins: null });
  expect(await it.update()).toMatchObject({ codes: ["not-in-source"], current: [] });
  renameSync(it.repo.folder, `${it.repo.folder}.gone`);
  expect(await it.update()).toMatchObject({ codes: ["fetch-failed"], current: [] });
  expect([it.skill(), it.quarantines()]).toEqual([notes("Two."), []]);
  await expect(it.update({ skills: ["nope"] })).rejects.toThrow("Installed: notes");
});

test("an edit to a member holds back its parent's update", async () => {
  const it = setUp({ [MAIN]: notes(), "skills/notes/child/SKILL.md": skillText("child") });
  await it.install();
  it.edit({ "notes/child/mine.md": "Mine." });
  it.repo.commit({ [MAIN]: notes("Two.") });
  expect([(await it.update()).codes, it.has("notes/child/mine.md")]).toEqual([["local-edits"], true]);
});
