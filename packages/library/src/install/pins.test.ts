import { existsSync, lstatSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { OVERRIDE } from "../library.fixture.ts";
import { machine, notes, setUp } from "./install.fixture.ts";

const LOCK = ".metier/skills.lock.json";
const MAIN = "skills/notes/SKILL.md";
const shop = (body) => ({
  "shop/SKILL.md": skillText("shop", "The shop.", body),
  "shop/orders/SKILL.md": skillText("orders", "Orders.", body),
});

test("what running a skill leaves behind is no edit, and survives an update", async () => {
  const it = setUp();
  await it.install();
  it.edit({ "notes/scripts/__pycache__/lib.pyc": "x", "notes/.DS_Store": "x", "notes/.SKILL.md.swp": "x" });
  mkdirSync(join(it.project, ".agents/skills/notes/.venv"));
  symlinkSync(process.execPath, join(it.project, ".agents/skills/notes/.venv/python"));
  expect(await it.drift()).toEqual(["notes intact"]);
  it.repo.commit({ [MAIN]: notes("Two.") });
  expect((await it.update()).codes).toEqual([]);
  expect([it.skill(), it.has("notes/.venv/python"), await it.isTrial()]).toEqual([notes("Two."), true, true]);
});

test("a refusal over local edits says how to see them", async () => {
  const it = setUp();
  await it.install();
  it.edit({ "notes/extra.txt": "Mine." });
  it.repo.commit({ [MAIN]: notes("Two.") });
  expect((await it.update()).skipped[0].message).toContain("metier skill diff notes --from 1");
});

test.each(["shop", "shop/orders"])(
  "after %s alone is reverted, a clone gets each pin's commit",
  async (id) => {
    const it = setUp(shop("One."));
    await it.install();
    await it.promote(id);
    it.repo.commit(shop("Two."));
    await it.update();
    await it.revert(undefined, id);
    const other = machine(it.repo, { project: { [LOCK]: it.lockText() } });
    expect((await other.sync()).codes).toEqual([]);
    expect(other.skill(`${id}/SKILL.md`)).toContain("One.");
    expect(await other.drift()).toEqual(["shop intact", "shop/orders intact"]);
  },
);

test("sync removes what a teammate removed, unless it was edited here", async () => {
  const it = setUp({ [MAIN]: notes(), "skills/mine/SKILL.md": skillText("mine") });
  await it.install({ all: true });
  it.edit({ "mine/extra.txt": "Mine." });
  writeFiles(it.project, { [LOCK]: '{"version":1,"skills":{}}' });
  expect(await it.drift()).toEqual(["notes unpinned"]);
  await it.sync();
  expect([it.has("notes"), it.has("mine"), await it.drift()]).toEqual([false, true, []]);
});

test("a skill whose name was edited keeps its one pin and its link", async () => {
  const it = setUp();
  const rename = () => it.edit({ "notes/SKILL.md": skillText("jottings") });
  await it.install({ link: "claude" });
  await it.promote();
  rename();
  await it.revert(undefined, "jottings");
  expect(await it.drift()).toEqual(["notes intact"]);
  rename();
  await it.remove("jottings");
  expect(it.lock()).toEqual({});
  expect(lstatSync(join(it.project, ".claude/skills/notes"), { throwIfNoEntry: false })).toBeUndefined();
});

test("a member that outlived its root loses its pin when it goes", async () => {
  const it = setUp(shop("One."));
  await it.install();
  await it.remove("shop");
  await it.remove("orders");
  expect(it.lock()).toEqual({});
});

test("pins whose skills are not on disk can be removed, here or on a clone", async () => {
  const it = setUp(shop("One."));
  await it.install();
  const clone = machine(it.repo, { project: { [LOCK]: it.lockText() } });
  rmSync(join(it.project, ".agents"), { recursive: true });
  for (const user of [it, clone]) {
    await (await user.changes.planRemove("shop", { members: true })).apply();
    expect(user.lock()).toEqual({});
  }
});

test("a decision on a root names the members that it leaves as they are", async () => {
  const it = setUp(shop("One."));
  await it.install();
  expect(JSON.stringify((await it.changes.planPromote("shop")).preview)).toMatch(/stay trials.*shop\/orders/);
  await (await it.changes.planRemove("shop", { members: true })).apply();
  expect(JSON.stringify((await it.changes.planRevert("shop")).preview)).toMatch(
    /removed members.*shop\/orders/,
  );
});

test("a skill is not installed inside its own source", async () => {
  const it = setUp(undefined, { project: { "SKILL.md": skillText("root") } });
  expect((await it.install({}, ".")).codes).toEqual(["own-source"]);
  expect(existsSync(join(it.project, ".agents"))).toBe(false);
  await it.install();
  expect((await it.install({ force: true }, ".agents/skills/notes")).codes).toEqual(["own-source"]);
});

test("installing all names what could not be read", async () => {
  const it = setUp({ [MAIN]: notes(), "skills/wide/SKILL.md": Buffer.from(`\ufeff${notes()}`, "utf16le") });
  const { skipped } = await it.install({ all: true });
  expect([skipped.map(({ id }) => id), it.has("notes")]).toEqual([["skills/wide/SKILL.md"], true]);
});

test("a block that the user accepted holds nothing back here, but does on an untrusted clone", async () => {
  const it = setUp({ [MAIN]: notes(OVERRIDE) });
  await it.install({ accept: [(await it.plan()).digest] });
  const clone = machine(it.repo, {
    project: { [LOCK]: it.lockText(), ".agents/skills/notes/SKILL.md": it.skill() },
  });
  expect([await it.isTrial(), await clone.isTrial()]).toEqual([true, undefined]);
  expect(existsSync(join(clone.home, ".metier/metier.db"))).toBe(false);
});
