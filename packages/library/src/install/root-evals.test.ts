import { expect, it } from "vitest";
import { machine, notes, setUp } from "./install.fixture.ts";

const cases = (skill_name, prompt = "One") =>
  JSON.stringify({
    skill_name,
    evals: [{ prompt, expected_output: "Two", files: ["evals/files/a", "files/b.csv"] }],
  });
const FIXTURE = "---\nname: Not A Slug\ndescription: broken: yaml\n---\nText.";

it("brings the cases that a source keeps at its root, with their inputs and queries, to the skill that they name", async () => {
  const { install, has, skill } = setUp({
    "skills/notes/SKILL.md": notes(),
    "skills/other/SKILL.md": notes().replace("name: notes", "name: other"),
    "evals/evals.json": cases("notes"),
    "evals/trigger-eval.json": "[]",
    "evals/files/a/SKILL.md": FIXTURE,
    "evals/files/b.csv": "1",
    "evals/results/run.json": "{}",
  });
  expect((await install({ all: true })).skills.map(({ id }) => id)).toEqual(["notes", "other"]);
  expect([skill("notes/evals/evals.json"), skill("notes/evals/files/a/SKILL.md")]).toEqual([
    cases("notes"),
    FIXTURE,
  ]);
  const paths = [
    "notes/evals/files/b.csv",
    "notes/evals/trigger-eval.json",
    "notes/evals/results",
    "other/evals",
  ];
  expect(paths.map(has)).toEqual([true, true, false, false]);
});

it("prefers a skill's own cases, and installs its fixtures as they are", async () => {
  const { install, skill, lock } = setUp({
    "skills/notes/SKILL.md": notes(),
    "skills/notes/evals/evals.json": cases("notes", "Own"),
    "skills/notes/evals/files/a/SKILL.md": FIXTURE,
    "evals/evals.json": cases("notes"),
  });
  await install();
  expect([skill("notes/evals/evals.json"), skill("notes/evals/files/a/SKILL.md")]).toEqual([
    cases("notes", "Own"),
    FIXTURE,
  ]);
  expect(Object.keys(lock())).toEqual(["notes"]);
});

it("brings new cases with an update", async () => {
  const { install, update, repo, skill } = setUp({
    "skills/notes/SKILL.md": notes(),
    "evals/evals.json": cases("notes"),
  });
  await install({}, "https://github.com/acme/skills/tree/main/skills/notes");
  repo.commit({ "evals/evals.json": cases("notes", "New") });
  await update();
  expect(skill("notes/evals/evals.json")).toBe(cases("notes", "New"));
});

it("syncs a lock file that pins a fixture as a member, as version 0.1 wrote it", async () => {
  const first = setUp({ "notes/SKILL.md": notes(), "notes/evals/a/SKILL.md": FIXTURE });
  await first.install();
  const lock = JSON.parse(first.lockText());
  lock.skills["notes/a"] = { ...lock.skills.notes, subpath: "notes/evals/a", folder: "notes/evals/a" };
  const { sync, drift, skill } = machine(first.repo, {
    project: { ".metier/skills.lock.json": JSON.stringify(lock) },
  });
  await sync();
  expect([await drift(), skill("notes/evals/a/SKILL.md")]).toEqual([["notes intact"], FIXTURE]);
});
