import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openDatabase } from "@metier/store";
import { scratchFolder, skillText, treeAt, writeFiles } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { readLock } from "../history/lock-file.ts";
import { OVERRIDE } from "../library.fixture.ts";
import { openLibrary } from "../library.ts";
import { setUpTeam } from "../team.fixture.ts";

const VERDICT = {
  id: "v1",
  content: "a",
  baseline: null,
  cases: "c",
  recommendation: "promote",
  createdAt: "2026-01-01",
};

test("a trial is a trial in a teammate's clone, and their promotion comes back", async () => {
  const { main, clone } = setUpTeam({});
  await main.write("One.");
  main.commit();
  const theirs = clone();
  expect(await theirs.isTrial()).toBe(true);
  await theirs.promote();
  theirs.commit();
  main.git("pull", theirs.root);
  expect(await main.isTrial()).toBe(false);
});

test("status goes with the branch, whichever was used last", async () => {
  const { main } = setUpTeam();
  main.git("switch", "--create", "idea");
  await main.write("Trial.");
  main.commit();
  main.git("switch", "-");
  await main.load();
  main.git("switch", "idea");
  main.edit("Trial, mended.");
  expect(await main.isTrial()).toBe(true);
  await main.load();
  main.commit();
  main.git("switch", "-");
  main.edit("First, mended.");
  expect(await main.isTrial()).toBe(false);
});

test("revert takes no experiment from a worktree", async () => {
  const { main, worktree } = setUpTeam();
  await main.write("Trial.");
  const tree = worktree();
  tree.edit("Experiment.");
  await tree.load();
  await main.revert();
  expect([main.body(), await main.isTrial(), await tree.isTrial()]).toEqual(["First.", false, false]);
});

test("revert takes no experiment from another branch, but a new branch goes back to where it began", async () => {
  const { main } = setUpTeam();
  await main.load();
  main.git("switch", "--create", "idea");
  main.edit("Experiment.");
  await main.load();
  main.commit();
  expect((await main.changes.diff("notes")).files[0].patch).toContain("-First.");
  main.git("switch", "-");
  await expect(main.revert()).rejects.toMatchObject({ code: "nothing-to-revert" });
});

test("an edit of a reverted trial that git brought back is a trial", async () => {
  const { main } = setUpTeam();
  await main.write("Trial.");
  main.commit();
  await main.revert();
  main.commit();
  main.git("checkout", "HEAD~1", "--", ".metier/skills");
  await main.load();
  main.edit("Trial, mended.");
  expect(await main.isTrial()).toBe(true);
});

test("text that git merged from a trial and a promotion is a trial, in whichever order both lines are kept", async () => {
  const { main, clone } = setUpTeam({});
  const body = (first, last) => [first, ..."abcdef", last].join("\n\n");
  await main.write(body("First.", "Last."));
  await main.promote();
  main.commit();
  const theirs = clone();
  await theirs.write(body("First.", "Unreviewed."));
  await main.write(body("Reviewed.", "Last."));
  await main.promote();
  for (const each of [main, theirs]) each.commit();
  expect(() => theirs.git("pull", "--no-rebase")).toThrow();
  const [file] = theirs.evidenceFiles();
  writeFileSync(
    file,
    readFileSync(file, "utf8")
      .replace(/^[<>]{7}.*\n/gm, "")
      .replace(/\n={7}/, ","),
  );
  expect([theirs.body(), (await theirs.context.read()).registry.diagnostics]).toEqual(["Unreviewed.", []]);
  expect(await theirs.isTrial()).toBe(true);
});

test("a trial stays one, on any machine, when a merge keeps its text and the other side's evidence", async () => {
  const { main, clone } = setUpTeam({});
  await main.write("One.");
  main.commit();
  const theirs = clone();
  await theirs.write("Unreviewed.");
  await main.promote();
  for (const each of [main, theirs]) each.commit();
  expect(() => main.git("pull", "--no-rebase", theirs.root)).toThrow();
  main.git("checkout", "--ours", ".metier/evidence");
  expect([main.body(), await main.isTrial()]).toEqual(["Unreviewed.", true]);
  main.commit();
  const third = clone();
  expect([await main.isTrial(), await third.isTrial()]).toEqual([true, true]);
  await third.revert();
  expect([third.body(), await third.isTrial()]).toEqual(["One.", false]);
  third.edit("By hand.");
  expect(await third.isTrial()).toBe(false);
});

test("a trial that is renamed out of reach of its evidence is named, with the way back", async () => {
  const { main } = setUpTeam({});
  await main.write("One.");
  rmSync(join(main.root, ".metier/skills/notes"), { recursive: true });
  main.edit("One.", "memo");
  const problems = async () => (await main.context.read()).registry.diagnostics;
  expect(await problems()).toMatchObject([{ code: "evidence-orphan" }]);
  const [file] = main.evidenceFiles();
  writeFileSync(file, readFileSync(file, "utf8").replace('"id": "notes"', '"id": "memo"'));
  expect([await main.isTrial("memo"), await problems()]).toEqual([true, []]);
});

test("a plan says when git would share a trial without its evidence", async () => {
  const { main } = setUpTeam();
  const notes = async () => JSON.stringify((await main.planInstall("one")).preview);
  expect(await notes()).not.toContain("Git ignores");
  writeFiles(main.root, { ".gitignore": ".metier/\n" });
  expect(await notes()).toContain("Git ignores .metier/evidence");
});

test("a block that was accepted in one folder is not in another that shares its history", async () => {
  const { main, worktree } = setUpTeam();
  const files = { "SKILL.md": skillText("notes", "For notes.", OVERRIDE) };
  const { digest } = await main.changes.planEdit("notes", { files });
  await (await main.changes.planEdit("notes", { files, accept: [digest] })).apply();
  main.commit();
  expect([await main.isTrial(), await worktree().isTrial()]).toEqual([false, undefined]);
});

test("a fresh clone finds the promoted text and its pin in git; a shallow one says what it lacks", async () => {
  const { main, clone } = setUpTeam({});
  await (await main.planInstall("one")).apply();
  await main.promote();
  main.commit();
  await (await main.planInstall("two", {}, { action: "update" })).apply();
  main.commit();
  await expect(clone("--depth=1").revert()).rejects.toThrow("git fetch --unshallow");
  const theirs = clone();
  expect((await theirs.changes.diff("notes")).files[0].patch).toMatch(/-one\n\+two/);
  await theirs.revert();
  expect([readLock(theirs.context, "project").notes.commit, await theirs.isTrial()]).toEqual(["one", false]);
});

test("branches that touch different skills merge; a conflict over one is named, and means trial until a person decides", async () => {
  const { main, clone } = setUpTeam();
  const theirs = clone();
  for (const [each, name] of [
    [main, "a"],
    [theirs, "b"],
  ]) {
    await each.write("Own.", { name });
    each.commit();
  }
  main.git("pull", "--no-rebase", "--no-edit", theirs.root);
  theirs.git("pull");
  for (const [each, body] of [
    [main, "Mine."],
    [theirs, "Theirs."],
  ]) {
    await each.write(body);
    await each.promote();
    each.commit();
  }
  expect(() => main.git("pull", "--no-rebase", theirs.root)).toThrow();
  main.git("checkout", "--ours", ".metier/skills");
  const problems = async () => (await main.context.read()).registry.diagnostics;
  expect(await problems()).toMatchObject([
    { code: "evidence-conflict", path: expect.stringMatching(/evidence.notes\./) },
  ]);
  expect(await main.isTrial()).toBe(true);
  await main.promote();
  expect([await main.isTrial(), await problems()]).toEqual([false, []]);
});

test.each([
  ["{ half", "evidence-unreadable"],
  ['{ "version": 2 }', "evidence-newer"],
])("a file that cannot be read means trial, and is not written over: %s", async (text, code) => {
  const { main } = setUpTeam();
  await main.write("Two.");
  await main.promote();
  writeFileSync(main.evidenceFiles()[0], text);
  expect(await main.isTrial()).toBe(true);
  await expect(main.promote()).rejects.toMatchObject({ code });
  expect(readFileSync(main.evidenceFiles()[0], "utf8")).toBe(text);
});

test("a promotion in the file does not accept what the gate blocks", async () => {
  const { main, clone } = setUpTeam();
  const files = { "SKILL.md": skillText("notes", "For notes.", OVERRIDE) };
  const { digest } = await main.changes.planEdit("notes", { files });
  await (await main.changes.planEdit("notes", { files, accept: [digest] })).apply();
  main.commit();
  expect(readFileSync(main.evidenceFiles()[0], "utf8")).not.toContain("trial");
  expect((await clone().context.read()).registry.get("notes")).toBeUndefined();
});

test("a trial that history alone knows stays one, and reaches its file with the next change", async () => {
  const { user, main, clone } = setUpTeam();
  await main.write("Trial.");
  rmSync(join(main.root, ".metier/evidence"), { recursive: true });
  const database = await openDatabase(join(user.home, ".metier/metier.db"));
  database.exec(
    "UPDATE versions SET details = json_remove(details, '$.evidenceAt', '$.folderId', '$.branch')",
  );
  database.close();
  main.edit("Trial, mended.");
  await main.write("Other.", { name: "other" });
  main.commit();
  const theirs = clone();
  expect(await theirs.isTrial()).toBe(true);
  await theirs.revert();
  expect(theirs.body()).toBe("First.");
});

test("a trial that is moved, renamed and edited takes its evidence along", async () => {
  const { main, clone } = setUpTeam({});
  await main.write("One.");
  main.commit();
  mkdirSync(join(main.root, ".claude"));
  main.git("mv", ".metier/skills", ".claude/skills");
  main.git("mv", ".claude/skills/notes", ".claude/skills/memo");
  appendFileSync(join(main.root, ".claude/skills/memo/SKILL.md"), "Mended.");
  main.commit();
  const theirs = clone();
  expect(await theirs.isTrial()).toBe(true);
  await theirs.promote();
  expect(theirs.evidenceFiles().map((path) => JSON.parse(readFileSync(path, "utf8")).skill)).toEqual([
    ".claude/skills/memo",
  ]);
});

test("verdicts are recorded on request and with a promotion, with no secret, and only for the project's skills", async () => {
  const { user, main } = setUpTeam();
  await main.write("Two.");
  await main.write("Mine.", { name: "mine", scope: "user" });
  const library = openLibrary({
    cwd: main.root,
    env: user.env,
    recordOf: async () => ({ ...VERDICT, id: "v2" }),
  });
  onTestFinished(library.close);
  const { registry } = await library.read();
  const path = await library.records.addVerdict(registry.get("notes"), {
    ...VERDICT,
    model: "token=zq81LmPx03Vb",
  });
  expect(await main.isTrial()).toBe(true);
  await (await library.changes.planPromote("notes")).apply();
  expect(await library.records.recordedVerdicts(registry.get("notes"))).toMatchObject({
    path,
    verdicts: [{ id: "v1", model: "token=[masked]" }, { id: "v2" }],
  });
  await expect(library.records.addVerdict(registry.get("mine"), VERDICT)).rejects.toMatchObject({
    code: "not-shared",
  });
  expect([main.evidenceFiles(), readFileSync(path, "utf8").includes(user.home)]).toEqual([[path], false]);
});

test("nothing is written through an evidence folder that links out of the project", async () => {
  const { main } = setUpTeam();
  const outside = scratchFolder();
  symlinkSync(outside, join(main.root, ".metier/evidence"));
  await main.write("Two.");
  expect([treeAt(outside), await main.isTrial()]).toEqual([{}, true]);
});

test("an id means the skill in use; the removed one that hid it is named by its scope", async () => {
  const { user, main } = setUpTeam();
  writeFiles(user.home, { ".claude/skills/notes/SKILL.md": skillText("notes") });
  await main.remove();
  expect(await main.changes.history("notes")).toMatchObject({ scope: "user", versions: [] });
  await expect(main.revert()).rejects.toMatchObject({ code: "nothing-to-revert" });
  const plan = await main.changes.planRevert("notes", { scope: "project" });
  expect(plan.preview.blocks[0].text).toContain(
    "There is already a notes at ~/.claude/skills/notes/SKILL.md",
  );
});
