import { existsSync } from "node:fs";
import { join } from "node:path";
import { skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";

const write = (more = {}) => [
  "write_skill",
  { name: "fresh", description: "For tests.", body: "One.", ...more },
];
const edit = (more = {}) => [
  "edit_skill",
  { name: "notes", old_string: "One.", new_string: "Two.", ...more },
];
const install = ["install_skill", { source: "./source" }];

async function resultOf(rule, call) {
  const { session, user } = await setUp({
    project: {
      ".agents/skills/notes/SKILL.md": skillText("notes", "For notes.", "One."),
      ".agents/skills/notes/pin.txt": "PIN = 1234",
      "source/fresh/SKILL.md": skillText("fresh"),
    },
    settings: { approval: { deny: [rule] } },
    script: [calling(call), "ok"],
    approve: () => true,
  });
  const [text] = (await say(session, "go")).results;
  return {
    text,
    made: [".agents", ".metier"].some((name) => existsSync(join(user.project, name, "skills/fresh"))),
  };
}

test.each([
  ["edit_file(.metier/skills)", write()],
  ["Edit(*.sh)", write({ files: { "scripts/run.sh": "true" } })],
  ["Edit(.agents/skills/**)", write({ name: "notes", body: "Two." })],
  ["edit_file(.agents/skills)", edit()],
  ["read_file(pin.txt)", edit({ path: "pin.txt", old_string: "PIN  = 1234" })],
  ["edit_file(.agents/skills)", install],
])("%s stops %j, though a person would approve", async (rule, call) => {
  expect(await resultOf(rule, call)).toEqual({
    text: expect.stringContaining("may not be changed"),
    made: false,
  });
});

test.each([
  ["edit_file(.agents/skills)", write(), /^Saved fresh/],
  ["read_file(pin.txt)", edit(), /^Saved notes/],
  ["edit_file(.metier/skills)", install, /^Installed fresh/],
])("%s leaves %j alone", async (rule, call, result) => {
  expect((await resultOf(rule, call)).text).toMatch(result);
});
