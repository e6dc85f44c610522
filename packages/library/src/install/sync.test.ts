import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { skillText, treeAt, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { OVERRIDE } from "../library.fixture.ts";
import { machine, notes, setUp } from "./install.fixture.ts";

const LOCK = ".metier/skills.lock.json";
const MAIN = "skills/notes/SKILL.md";

async function team(files) {
  const it = setUp(files);
  await it.install({ all: true, link: "claude" });
  const teammate = (lock = it.lockText()) => machine(it.repo, { project: { [LOCK]: lock } });
  return { it, teammate };
}

test("another machine gets exactly the pinned skills, though the source has moved on", async () => {
  const { it, teammate } = await team({
    [MAIN]: notes(),
    "skills/notes/more/x/SKILL.md": skillText("Child"),
    "shop/_index.md": "The shop.",
    "shop/orders.md": "Orders.",
    "card.md": "---\ntitle: A card\n---\nOne.",
  });
  it.repo.commit({ [MAIN]: notes("Two.") });
  const other = teammate();
  await other.sync();
  for (const folder of [".agents", ".claude"])
    expect(treeAt(join(other.project, folder))).toEqual(treeAt(join(it.project, folder)));
  expect(other.lockText()).toBe(it.lockText());
  rmSync(it.repo.folder, { recursive: true });
  expect(await other.sync()).toMatchObject({
    unchanged: true,
    current: ["card", "notes", "shop"],
    skipped: [],
  });
});

test("CRLF and the user's evals are no drift; an edit or a lost link is, and sync mends it", async () => {
  const { it } = await team();
  it.edit({ "notes/SKILL.md": notes().replaceAll("\n", "\r\n"), "notes/evals/mine.json": "{}" });
  writeFiles(it.project, { [LOCK]: `\ufeff${it.lockText().replaceAll("\n", "\r\n")}` });
  expect([await it.drift(), (await it.update()).current]).toEqual([["notes intact"], ["notes"]]);
  rmSync(join(it.project, ".claude/skills/notes"));
  expect(await it.drift()).toEqual(["notes unlinked"]);
  it.edit({ "notes/SKILL.md": notes("Mine.") });
  expect(await it.drift()).toEqual(["notes edited"]);
  await it.sync();
  expect([await it.drift(), it.has("notes/evals/mine.json")]).toEqual([["notes intact"], true]);
  await it.revert(2);
  expect(it.skill()).toBe(notes("Mine."));
});

test("after a teammate's update, the old version is outdated, and no local edit", async () => {
  const { it, teammate } = await team();
  const other = teammate();
  await other.sync();
  it.repo.commit({ [MAIN]: notes("Two.") });
  await it.update();
  writeFiles(other.project, { [LOCK]: it.lockText() });
  expect(await other.drift()).toEqual(["notes outdated"]);
  await other.update();
  expect(other.skill()).toBe(notes("Two."));
});

test("a block that a teammate accepted does not count in a project that is not trusted", async () => {
  const { it, teammate } = await team({ [MAIN]: notes(OVERRIDE) });
  const accept = [(await it.plan()).digest];
  await it.install({ accept });
  const other = teammate();
  expect([(await other.sync()).codes, other.has("notes")]).toEqual([["blocked"], false]);
  await other.sync({ accept });
  expect(other.has("notes")).toBe(true);
});

test.each([
  [{ digest: "sha256:0" }, "digest-mismatch"],
  [{ commit: "0".repeat(40) }, "fetch-failed"],
  [{ commit: "main" }, "bad-source"],
  [{ source: "--version" }, "bad-source"],
  [{ source: "helper::address" }, "bad-source"],
  [{ subpath: "../.." }, "bad-source"],
])("an entry with %j is skipped", async (change, code) => {
  const { it, teammate } = await team();
  const other = teammate(
    JSON.stringify({ version: 1, skills: { notes: { ...it.lock().notes, ...change } } }),
  );
  expect([(await other.sync()).codes, other.has("notes")]).toEqual([[code], false]);
});

test("a lock file cannot aim a skill at another folder", async () => {
  const { it, teammate } = await team();
  const entry = it.lock().notes;
  for (const skills of [
    { "../up": entry },
    { notes: { ...entry, folder: "other" } },
    { "a/b": { ...entry, folder: "a/../../b" } },
  ])
    await expect(teammate(JSON.stringify({ version: 1, skills })).sync()).rejects.toMatchObject({
      code: "bad-lock-file",
    });

  for (const folder of [".agents", ".claude"]) {
    const other = teammate();
    mkdirSync(join(other.home, "elsewhere"));
    symlinkSync("../elsewhere", join(other.project, folder));
    expect([(await other.sync()).codes, readdirSync(join(other.home, "elsewhere"))]).toEqual([
      ["untrusted"],
      [],
    ]);
  }
});
