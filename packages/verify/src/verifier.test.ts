import { readFileSync } from "node:fs";
import { scriptedModel } from "@metier/core/testing";
import { reportOf } from "@metier/evals";
import { openLibrary } from "@metier/library";
import { createUser, skillText } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { ownSuite } from "./cases/files.ts";
import { compareContents, createVerifier } from "./index.ts";

/** An agent of somebody else's, which answers with the text of the skill `notes` if its arm has one. */
const runner = {
  model: () => scriptedModel([]),
  permissions: async () => ({ shell: "none", network: false }),
  fingerprint: () => "reader",
  start: async ({ skills }) => ({
    async *send() {
      const skill = skills.registry.get("notes");
      if (skill) yield { type: "skill", id: skill.id };
      yield { type: "end", reason: "done", answer: skill ? readFileSync(skill.path, "utf8") : "No idea." };
    },
    transcript: () => [],
    close: async () => {},
  }),
};

function open() {
  const evals = [1, 2, 3, 4, 5, 6].map((id) => ({
    id,
    prompt: `Task ${id}`,
    checks: [{ contains: "GOOD" }],
  }));
  const { project, env } = createUser({
    project: {
      ".metier/skills/notes/SKILL.md": skillText("notes", "Use for notes.", "Say GOOD."),
      ".metier/skills/notes/evals/evals.json": JSON.stringify({ evals }),
    },
  });
  const library = openLibrary({ cwd: project, env });
  onTestFinished(() => library.close());
  return library;
}

test("verifies a skill on any runner, and keeps the verdict", async () => {
  const verifier = createVerifier({ library: open(), runner });
  expect(await verifier.verify("notes")).toMatchObject({ recommendation: "promote", stored: false });
  expect(await verifier.verify("notes")).toMatchObject({ recommendation: "promote", stored: true });
});

test("compares two contents of which neither is on disk", async () => {
  const library = open();
  const view = await library.read();
  const skill = view.registry.get("notes");
  const { cases } = ownSuite(skill);
  const saying = (body) => ({
    files: [
      { path: "SKILL.md", bytes: Buffer.from(skillText("notes", "For notes.", body)), executable: false },
    ],
  });
  const contents = { baseline: saying("GOOD, too."), candidate: saying("BAD.") };
  const { runs } = await compareContents({
    folders: library.folders,
    view,
    skill,
    cases,
    runner,
    ...contents,
  });
  expect(reportOf(cases, runs)).toMatchObject({
    recommendation: "revert",
    baseline: { passRate: 1 },
    candidate: { passRate: 0 },
  });
});
