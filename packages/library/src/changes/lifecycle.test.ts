import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { rejectedContent, skillDigest } from "@metier/skills";
import { skillText, treeAt, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { writtenPlace } from "../folders/places.ts";
import { baselineOf } from "../history/baseline.ts";
import { recordOnLoad } from "../history/record.ts";
import { inspectSkill } from "../history/state.ts";
import { OVERRIDE, setUp } from "../library.fixture.ts";
import { planChange } from "./plan.ts";

const MAIN = ".metier/skills/notes/SKILL.md";
const byHand = (body: string) => ({ [MAIN]: skillText("notes", "For notes.", body) });

test("a trial is promoted, a bad revision is reverted, and every step stays in history", async () => {
  const { write, promote, revert, read, isTrial, timeline, changes } = setUp();
  await write("Good.");
  expect(await isTrial()).toBe(true);
  await promote();
  expect(await isTrial()).toBe(false);
  await write("Bad.");
  await write("Worse.");
  expect((await changes.diff("notes")).files[0]?.patch).toContain("-Good.\n+Worse.\n");
  await revert();
  expect(read(MAIN)).toContain("Good.");
  expect(await timeline()).toEqual([
    "agent write trial",
    "user promote promoted",
    "agent write trial",
    "agent write trial",
    "user revert promoted",
  ]);
  expect((await changes.history("notes")).versions[1]?.evidence).toBeNull();
  await revert(4);
  expect([read(MAIN).includes("Worse."), await isTrial()]).toEqual([true, true]);
});

test("a promotion is undone by going back to the version before it", async () => {
  const { write, promote, revert, isTrial, changes } = setUp();
  await write("One.");
  await promote();
  expect((await changes.planPromote("notes")).unchanged).toBe(true);
  await expect(revert()).rejects.toThrow(/no other promoted version.*--to/);
  await expect(revert(9)).rejects.toThrow("notes has no version 9. Its latest is 2.");
  await revert(1);
  expect(await isTrial()).toBe(true);
});

test("a skill that was only ever a trial reverts to absence, and back", async () => {
  const { write, revert, project, isTrial, changes } = setUp();
  await write("One.", { files: { "deep/er/file.txt": "x" } });
  const before = treeAt(project);
  await revert();
  expect(readdirSync(join(project, ".metier/skills"))).toEqual([]);
  expect(await changes.removed()).toMatchObject([{ id: "notes" }]);
  await revert();
  expect([treeAt(project), await isTrial()]).toEqual([before, true]);
});

test("revert picks its target before it records the hand edit that it replaces", async () => {
  const { context, project, revert, read, timeline } = setUp({ project: byHand("First.") });
  await recordOnLoad(context, writtenPlace(context, "notes", "project"));
  writeFiles(project, byHand("Second."));
  await revert();
  expect(read(MAIN)).toContain("First.");
  expect(await timeline()).toEqual(["user edit promoted", "user edit promoted", "user revert promoted"]);
  await revert();
  expect(read(MAIN)).toContain("Second.");
});

test("an edit on top of a trial is a trial, and known content keeps its status however it returns", async () => {
  const { context, project, write, isTrial, timeline } = setUp({ project: byHand("Mine.") });
  const place = writtenPlace(context, "notes", "project");
  await write("The agent's.");
  writeFiles(project, byHand("Tweaked."));
  expect(await isTrial()).toBe(true);
  await recordOnLoad(context, place);
  await recordOnLoad(context, place);
  expect(new TextDecoder().decode((await baselineOf(context, place))?.files[0]?.bytes)).toContain("Mine.");
  writeFiles(project, { [MAIN]: skillText("notes", "For notes.", "Mine.").replaceAll("\n", "\r\n") });
  expect(await isTrial()).toBe(false);
  await recordOnLoad(context, place);
  writeFiles(project, { ...byHand("Tweaked."), ".metier/skills/notes/evals/evals.json": "{}" });
  expect(await isTrial()).toBe(true);
  expect(await timeline()).toEqual([
    "user edit promoted",
    "agent write trial",
    "user edit trial",
    "user edit promoted",
  ]);
});

test("reading creates no database, and recording writes nothing into the project", async () => {
  const { context, project, home, isTrial } = setUp({ project: byHand("Mine.") });
  const before = treeAt(project);
  expect(await isTrial()).toBe(false);
  expect(existsSync(join(home, ".metier/metier.db"))).toBe(false);
  await recordOnLoad(context, writtenPlace(context, "notes", "project"));
  expect(treeAt(project)).toEqual(before);
});

test("a skill that was broken or deleted by hand is found through history and restored", async () => {
  const { write, promote, revert, project, read } = setUp();
  await write("Good.");
  await promote();
  writeFiles(project, { [MAIN]: new Uint8Array([0, 1, 2]) });
  await revert();
  expect(read(MAIN)).toContain("Good.");
  rmSync(join(project, ".metier/skills"), { recursive: true });
  await revert();
  expect(read(MAIN)).toContain("Good.");
});

test("removing a root names its members and leaves them, with .git and node_modules, unless told otherwise", async () => {
  const kept = { "orders/SKILL.md": skillText("orders"), "node_modules/x/index.js": "x" };
  const { changes, project, revert } = setUp();
  const folder = join(project, ".claude/skills/shop");
  writeFiles(folder, { "SKILL.md": skillText("shop"), "logo.png": new Uint8Array([0, 255]), ...kept });
  const before = treeAt(folder);
  const plan = await changes.planRemove("shop");
  expect(plan.preview.blocks?.[0]?.text).toContain("shop/orders");
  await plan.apply();
  const { "SKILL.md": _, "logo.png": __, ...left } = before;
  expect(treeAt(folder)).toEqual(left);
  await revert(undefined, "shop");
  expect(treeAt(folder)).toEqual(before);
  await (await changes.planRemove("shop", { members: true })).apply();
  expect(readdirSync(folder)).toEqual(["node_modules"]);
});

test("a card and a domain's root are removed and restored without their neighbours", async () => {
  const project = {
    "card.md": skillText("card"),
    "site/_index.md": skillText("site"),
    "site/cart.md": skillText("cart"),
  };
  const user = setUp();
  const root = join(user.project, ".metier/skills");
  writeFiles(root, project);
  const before = treeAt(root);
  for (const id of ["card", "site/cart", "site"]) {
    await user.remove(id);
    expect(Object.keys(treeAt(root))).toHaveLength(Object.keys(before).length - 1);
    await user.revert(undefined, id);
    expect(treeAt(root)).toEqual(before);
  }
});

test("a person's edit passes the gate, keeps the skill's status, and never lands on newer work", async () => {
  const { changes, project, timeline } = setUp({ project: byHand("Mine.") });
  const edit = (body: string, options = {}) =>
    changes.planEdit("notes", { files: { "SKILL.md": skillText("notes", "For notes.", body) }, ...options });
  await expect((await edit(OVERRIDE)).apply()).rejects.toMatchObject({ code: "blocked" });
  await expect(changes.planEdit("notes", { files: { "SKILL.md": null } })).rejects.toThrow(
    "needs its SKILL.md",
  );
  const { digest } = await changes.files("notes");
  const plan = await edit("Late.");
  writeFiles(project, byHand("Newer."));
  await expect(plan.apply()).rejects.toMatchObject({ code: "stale-plan" });
  await expect(edit("Late.", { basedOn: digest })).rejects.toMatchObject({ code: "stale-plan" });
  await (await edit("Edited.")).apply();
  expect(await timeline()).toEqual(["user edit promoted", "user write promoted"]);
});

test("an edit's plan warns of frontmatter that no longer reads as it was meant", async () => {
  const { changes } = setUp({ project: byHand("Mine.") });
  const shown = async (text: string) =>
    JSON.stringify((await changes.planEdit("notes", { files: { "SKILL.md": text } })).preview);
  const sound = skillText("notes", "For notes.", "Edited.");
  expect(await shown(sound)).not.toContain("Warning");
  expect(await shown(`x${sound}`)).toContain("on line 1 of SKILL.md: The skill has no description");
});

test("the ledger can tell that a person turned its projection down", async () => {
  const { context, revert, project } = setUp();
  const skill = writtenPlace(context, "notes", "project");
  const files = [{ path: "SKILL.md", bytes: Buffer.from(skillText("notes")), executable: false }];
  const rejected = async () => rejectedContent((await inspectSkill(context, skill)).versions);
  await (
    await planChange(context, {
      action: "write",
      author: "ledger",
      edits: [{ state: await inspectSkill(context, skill), files }],
    })
  ).apply();
  expect(await rejected()).toBeUndefined();
  await revert();
  expect(await rejected()).toBe(skillDigest(files));
  await revert();
  expect(await rejected()).toBeUndefined();
  writeFiles(project, { ".metier/skills/notes/mine.md": "mine" });
  await (
    await planChange(context, {
      action: "remove",
      author: "ledger",
      edits: [{ state: await inspectSkill(context, skill), files: null }],
    })
  ).apply();
  expect(treeAt(join(project, ".metier/skills/notes"))).toEqual({ "mine.md": "mine" });
  await revert();
  expect(await rejected()).toBe(skillDigest([]));
});

test("a diff masks secrets, and tells of binary files and wholesale rewrites", async () => {
  const token = ["ghp", "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1A2"].join("_");
  const lines = (word: string) => Array.from({ length: 3000 }, (_, index) => `${word} ${index}\n`).join("");
  const { context, project, changes } = setUp({
    project: { ...byHand("Mine."), ".metier/skills/notes/long.txt": lines("old") },
  });
  await recordOnLoad(context, writtenPlace(context, "notes", "project"));
  writeFiles(project, byHand(`Use ${token}`));
  writeFiles(join(project, ".metier/skills/notes"), { "long.txt": lines("new"), "a.bin": new Uint8Array(4) });
  const [main, binary, long] = (await changes.diff("notes")).files.map(({ patch }) => patch);
  expect(main).toContain("+Use ");
  expect(main).not.toContain(token);
  expect(binary).toContain("Binary file: 0 bytes, then 4");
  expect(long).toContain("@@ -1,3000 +1,3000 @@\n-old 0\n");
});
