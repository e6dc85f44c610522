import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createUser, skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";

const KIT = ".claude/plugins/kit";
const load = (name) => calling(["skill", { name }]);
const skillsIn = ({ system }) => [...system.matchAll(/^- ([\w-]+)/gm)].map(([, id]) => id);

function denying(deny, script) {
  const user = createUser({
    home: {
      ".claude/settings.json": JSON.stringify({
        enabledPlugins: { "kit@market": true },
        permissions: { deny },
      }),
      [`${KIT}/skills/plan/SKILL.md`]: skillText("plan"),
    },
    project: {
      ".claude/skills/deploy/SKILL.md": skillText("deploy", "Deploys.", "DEPLOY-BODY"),
      ".claude/skills/shop/SKILL.md": skillText("shop"),
      ".claude/skills/shop/refund/SKILL.md": skillText("refund", "REFUND-TEXT"),
      "vault/notes/SKILL.md": skillText("notes"),
    },
  });
  symlinkSync(join(user.project, "vault/notes"), join(user.project, ".claude/skills/notes"));
  const plugins = { "kit@market": [{ installPath: join(user.home, KIT) }] };
  writeFiles(user.home, { ".claude/plugins/installed_plugins.json": JSON.stringify({ plugins }) });
  return setUp({ user, script, settings: { skills: { bundled: false } } });
}

test.each([
  ["Skill(deploy)", "notes shop plan"],
  ["Skill(Deploy *)", "notes shop plan"],
  ["Skill(deploy:*)", "notes shop plan"],
  ["Skill(dep*)", "notes shop plan"],
  ["Skill(dep)", "deploy notes shop plan"],
  ["Skill(kit:plan)", "deploy notes shop"],
  ["Skill(kit:*)", "deploy notes shop"],
  ["Skill", ""],
  ["Read(.claude/skills/deploy/**)", "notes shop plan"],
  ["Read(vault)", "deploy shop plan"],
  ["Edit(.claude/**)", "deploy notes shop plan"],
])("with %s denied, the catalog has: %s", async (rule, listed) => {
  const { session, model } = await denying([rule]);
  await say(session, "hello");
  expect(skillsIn(model.requests[0]).join(" ")).toBe(listed);
});

test("the model cannot load a skill that a rule names, or see such a member, but the user can load it", async () => {
  const script = [load("deploy"), load("shop"), load("shop/refund"), "ok", "ok"];
  const { session, model, warnings } = await denying(["Skill(deploy)", "Skill(shop/refund)"], script);
  const { results } = await say(session, "go");
  expect(results.map((text) => text.includes("is denied"))).toEqual([true, false, true]);
  expect(JSON.stringify(model.requests)).not.toMatch(/DEPLOY-BODY|REFUND-TEXT/);
  expect((await say(session, "/deploy")).loads).toMatchObject([{ id: "deploy", by: "user" }]);
  expect(warnings).toEqual([]);
});

test("nobody can load a skill whose file is closed, and the user is told", async () => {
  const { session, model, warnings } = await denying(["Read(deploy)"], [load("deploy"), "ok"]);
  expect((await say(session, "go")).results).toEqual([expect.stringContaining("is denied")]);
  expect((await say(session, "/deploy")).end.error.code).toBe("denied-skill");
  expect(JSON.stringify(model.requests)).not.toContain("DEPLOY-BODY");
  expect(warnings).toEqual([expect.stringContaining("left out: deploy.")]);
});

test("skill(<name>) in Metier's own settings is a rule too", async () => {
  const { session, warnings } = await setUp({
    project: { ".agents/skills/a/SKILL.md": skillText("a"), ".agents/skills/b/SKILL.md": skillText("b") },
    settings: { approval: { deny: ["skill(a)"] } },
    script: [load("a"), "ok"],
  });
  expect([(await say(session, "go")).results, warnings]).toEqual([
    [expect.stringContaining("is denied")],
    [],
  ]);
});
