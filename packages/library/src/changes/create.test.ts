import { createUser, treeAt } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { OVERRIDE } from "../library.fixture.ts";
import { openLibrary } from "../library.ts";

function open(options = {}) {
  const { project, env } = createUser();
  const library = openLibrary({ cwd: project, env, ...options });
  onTestFinished(() => library.close());
  return { project, library };
}

test("a new skill is the user's first version of it", async () => {
  const { library } = open();
  await library.create("Release notes");
  const { versions, unrecorded } = await library.changes.history("release-notes");
  expect([versions, unrecorded]).toMatchObject([
    [{ author: "user", action: "write", status: "promoted" }],
    false,
  ]);
});

test("a description that the gate blocks creates nothing, and says why", async () => {
  const { library, project } = open();
  await expect(library.create("notes", { description: OVERRIDE })).rejects.toMatchObject({
    code: "blocked",
    message: expect.stringContaining("SKILL.md:3 override"),
  });
  expect(treeAt(project)).toEqual({});
});

test("a host that keeps no versions can still create one", async () => {
  const { library } = open({ storage: {}, settings: () => ({ dirs: ["own"] }) });
  const { path } = await library.create("notes");
  expect((await library.read()).registry.get("notes")?.path).toBe(path);
});
