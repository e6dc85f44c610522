import { join } from "node:path";
import { scratchFolder, skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { readSkillFiles } from "../files/read.ts";
import { findSkills } from "./find.ts";

const skills = (...paths) =>
  Object.fromEntries(paths.map((path) => [path, skillText(path.split("/").at(-2), "Use it.")]));
const idsIn = (files) =>
  findSkills(scratchFolder(files))
    .skills.map(({ id }) => id)
    .sort();

test("a SKILL.md under a skill's evals/ is a file of that skill, and no member", () => {
  const root = scratchFolder(
    skills("lint/SKILL.md", "lint/evals/SKILL.md", "lint/evals/files/bad/SKILL.md", "lint/css/SKILL.md"),
  );
  const { skills: found, diagnostics } = findSkills(root);
  expect([found.map(({ id }) => id), diagnostics]).toEqual([["lint", "lint/css"], []]);
  const { files } = readSkillFiles({ path: join(root, "lint/SKILL.md"), shape: "folder" });
  expect(files.map(({ path }) => path)).toEqual(["SKILL.md", "evals/SKILL.md", "evals/files/bad/SKILL.md"]);
});

test.for(["evals", "evals/card"])("a SKILL.md beside the cases in %s is a fixture", (folder) => {
  const files = {
    ...skills("skills/lint/SKILL.md", `${folder}/files/bad/SKILL.md`),
    [`${folder}/evals.json`]: "[]",
  };
  expect(idsIn(files)).toEqual(["lint"]);
});

test("a skill, or a group of skills, may be named evals", () => {
  expect(idsIn(skills("a/evals/SKILL.md", "b/evals/judge/SKILL.md"))).toEqual(["evals", "judge"]);
});
