import { SkillLoader } from "@metier/skills";
import { skillText, writeFiles } from "@metier/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { setUp } from "../runtime.fixture.ts";

test("calls that come together share one look at the disk, which misses nothing from before the last", async () => {
  const { runtime, user } = await setUp();
  await runtime.skills.list();
  const looks = vi.spyOn(SkillLoader.prototype, "discover");
  onTestFinished(() => looks.mockRestore());

  const early = runtime.overview();
  writeFiles(user.project, { ".metier/skills/notes/SKILL.md": skillText("notes") });
  const [, shown] = await Promise.all([early, runtime.skills.show("notes"), runtime.skills.list()]);
  expect(shown.id).toBe("notes");
  expect(looks).toHaveBeenCalledOnce();

  writeFiles(user.project, { ".metier/skills/later/SKILL.md": skillText("later") });
  expect((await runtime.skills.show("later")).id).toBe("later");
});
