import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FACT, learner } from "./memory.fixture.ts";

test("C, C++ and C# are three topics", async () => {
  const { memory } = learner();
  const skills = [];
  for (const topic of ["C", "C++", "C#"])
    skills.push((await memory.add(`Format ${topic} files.`, { topic })).fact.skill);
  expect(skills).toEqual(["learned-c", "learned-cpp", "learned-csharp"]);
});

test("a revert says that it brings a withdrawn fact back, and the fact then says that its skill states it", async () => {
  const { memory, context } = learner();
  const { fact } = await memory.add(FACT, { topic: "build" });
  expect([fact.inSkill, (await memory.invalidate(fact.id)).fact.inSkill]).toEqual([true, false]);
  const plan = await context.library.changes.planRevert("learned-build");
  expect(plan.preview.blocks[0].text).toBe(`This brings back a fact that was withdrawn: ${FACT}`);
  await plan.apply();
  expect(await memory.show(fact.id)).toMatchObject({ status: "withdrawn", inSkill: true });
});

test("learned skills stay when the ledger is missing", async () => {
  const { memory, project, skillFile } = learner();
  await memory.add(FACT, { topic: "build" });
  rmSync(join(project, ".metier/memory"), { recursive: true });
  expect((await memory.learn()).projection.diagnostics).toMatchObject([{ code: "no-ledger" }]);
  expect(existsSync(skillFile)).toBe(true);
});
