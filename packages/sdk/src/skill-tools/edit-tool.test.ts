import { join } from "node:path";
import { skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { editSkillTool } from "./edit-tool.ts";
import { OVERRIDE, setUp } from "./skill-tools.fixture.ts";

const WRITTEN = ".metier/skills/notes/SKILL.md";
const THEIRS =
  "---\r\n# mine\r\nname: notes\r\ndescription: For notes.\r\nuser-invocable: true\r\n---\r\nOne.\r\nTwo.\r\n";

function editing(files) {
  const user = setUp(files);
  const planEdit = (old_string, new_string, more = {}) =>
    editSkillTool(user.context.library).plan(
      { name: "notes", old_string, new_string, ...more },
      { signal: new AbortController().signal, messages: [] },
    );
  return {
    ...user,
    planEdit,
    refusal: (...call) => planEdit(...call).then(({ content }) => content, String),
  };
}

test("its definition stays small, since every request carries it", () => {
  const { name, description, parameters } = editSkillTool(setUp().context.library);
  expect(JSON.stringify({ name, description, parameters }).length).toBeLessThan(450);
});

test("it changes one line of the agent's own skill, as a new trial version", async () => {
  const { write, planEdit, read, timeline, project } = editing();
  await write("One.\nTwo.", { files: { "references/a.md": "Old." } });
  const plan = await planEdit("Two.", "Three $&.");
  expect(plan).toMatchObject({ riskLevel: "DESTRUCTIVE", ruleVerdict: "UNKNOWN" });
  expect(read(WRITTEN)).toContain("Two.");
  expect((await plan.run()).content).toMatch(/^Saved notes as version 2/);
  expect(read(WRITTEN)).toContain("One.\nThree $&.");
  await (await planEdit("Old", "New", { path: join(project, ".metier/skills/notes/references/a.md") })).run();
  expect(read(".metier/skills/notes/references/a.md")).toBe("New.");
  expect(await timeline()).toEqual(Array(3).fill("agent write trial"));
});

test("someone else's skill needs a person, and keeps every other byte", async () => {
  const { planEdit, read } = editing({ project: { ".agents/skills/notes/SKILL.md": THEIRS } });
  const plan = await planEdit("One.\nTwo.", "One.\nSix.");
  expect(plan.ruleVerdict).toBe("HIGH_RISK");
  await plan.run();
  expect(read(".agents/skills/notes/SKILL.md")).toBe(THEIRS.replace("Two", "Six"));
});

test("a user's skill is edited where it is", async () => {
  const { planEdit, home } = editing({ home: { ".agents/skills/notes/SKILL.md": THEIRS } });
  const plan = await planEdit("For notes.", "For minutes.");
  expect(plan.ruleVerdict).toBe("HIGH_RISK");
  expect((await plan.run()).content).toContain(join(home, ".agents/skills/notes"));
});

test("it refuses what write_skill could not do", async () => {
  const { refusal } = editing({
    project: { [WRITTEN]: THEIRS, ".metier/skills/notes/evals/evals.json": "{}", "other.md": "One." },
  });
  expect(await refusal("Two.", OVERRIDE)).toMatch(/gate blocked/);
  expect(await refusal("invocable: true", "invocable: false")).toMatch(/only the description/);
  expect(await refusal("For notes.", "Use when: notes")).toMatch(/break the frontmatter/);
  expect(await refusal("One.\nTwo.", "")).toMatch(/Give a body/);
  expect(await refusal("{}", "[]", { path: "evals/evals.json" })).toMatch(/only the user/);
  expect(await refusal("One", "Two", { path: "../../../other.md" })).toMatch(/no file .* It has: SKILL.md\./);
  expect(await refusal("One", "Two", { name: "nodes" })).toMatch(/no skill "nodes".*notes/);
});

test("an edit that is overtaken is made again on the new text, and loses nothing", async () => {
  const { write, planEdit, read, project } = editing();
  await write("One.\nTwo.");
  const plan = await planEdit("Two.", "Six.");
  writeFiles(project, { [WRITTEN]: skillText("notes", "For notes.", "Zero.\nTwo.") });
  await (await plan.run()).run();
  expect(read(WRITTEN)).toContain("Zero.\nSix.");
});
