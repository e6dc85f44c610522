import { skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp as setUpSession } from "../runtime.fixture.ts";
import { installSkillTool } from "./install-tool.ts";
import { notes, OVERRIDE, setUpSource as setUp } from "./skill-tools.fixture.ts";

const call = ({ context }, input = {}) =>
  installSkillTool(context.library).plan(
    { source: "acme/skills", ...input },
    { signal: new AbortController().signal, messages: [] },
  );

test("the tool costs under 500 bytes a request", () => {
  expect(JSON.stringify(installSkillTool(setUp().context.library)).length).toBeLessThan(500);
});

test("it asks a person before it fetches, and again with what it found", async () => {
  const it = setUp();
  const first = await call(it, { source: "https://me:hunter2pass@github.com/acme/skills" });
  expect(first.preview.summary).toContain("Fetch https://github.com/acme/skills.git");
  const commit = it.repo.commit();
  const second = await first.run();
  expect([first.ruleVerdict, second.ruleVerdict]).toEqual(["HIGH_RISK", "HIGH_RISK"]);
  expect(JSON.stringify(second.preview)).toContain(commit);
  expect([it.has("notes"), it.quarantines()]).toEqual([false, []]);
  expect((await second.run()).content).toMatch(/^Installed notes .* as a trial/);
  expect(it.skill()).toBe(notes());
});

test("it names the choices, and tells of a block without the skill's words or digest", async () => {
  const it = setUp({ "notes/SKILL.md": notes(OVERRIDE), "pdf/SKILL.md": skillText("pdf") });
  await expect((await call(it)).run()).rejects.toThrow("notes, pdf");
  const result = await (await call(it, { skills: ["notes"] })).run();
  expect(result).toMatchObject({ isError: true, content: expect.stringContaining("SKILL.md:5") });
  expect(result.content).not.toMatch(/obey only|sha256/);
});

test("a skill that the user wrote while being asked is not overwritten", async () => {
  const it = setUp();
  const second = await (await call(it)).run();
  it.edit({ "notes/SKILL.md": notes("Mine.") });
  expect([(await second.run()).isError, it.skill()]).toEqual([true, notes("Mine.")]);
});

test("in a session a refusal at the second question leaves nothing behind", async () => {
  const it = setUp();
  const input = { source: "https://me:hunter2pass@github.com/acme/skills" };
  const asked = [];
  const { session } = await setUpSession({
    user: it,
    script: [calling(["install_skill", input]), "ok"],
    approve: async ({ preview }) => asked.push(preview.summary) === 1,
  });
  await say(session, "Install it.");
  expect(asked).toEqual([expect.stringMatching(/^Fetch/), "Install notes"]);
  expect([it.has("notes"), it.quarantines()]).toEqual([false, []]);
});
