import { createHash } from "node:crypto";
import { skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { notes, setUp } from "./install.fixture.ts";

const hashOf = (...parts) => createHash("sha256").update(parts.join("")).digest("hex");
const pin = (computedHash, more = {}) => ({
  source: "acme/skills",
  sourceType: "github",
  computedHash,
  ...more,
});
const lockOf = (skills) => ({ "skills-lock.json": JSON.stringify({ version: 1, skills }) });
const pdf = skillText("pdf");

test("each pin is installed as pinned, from the commit that had that content", async () => {
  const it = setUp({
    "skills/notes/SKILL.md": notes(),
    "skills/notes/a.md": "A.",
    "pdf/SKILL.md": pdf,
    "x/SKILL.md": skillText("x"),
  });
  const latest = it.repo.commit({ "skills/notes/SKILL.md": notes("Two.") });
  writeFiles(it.project, {
    "mine/own/SKILL.md": skillText("own"),
    ...lockOf({
      notes: pin(hashOf("a.md", "A.", "SKILL.md", notes()), { skillPath: "skills/notes/SKILL.md" }),
      pdf: pin(hashOf("SKILL.md", pdf.replaceAll("\n", "\r\n"))),
      own: pin(hashOf("SKILL.md", skillText("own")), { source: "./mine", sourceType: "local" }),
    }),
  });
  expect((await it.install({}, "skills-lock.json")).skipped).toEqual([]);
  expect(it.skill()).toBe(notes());
  expect(Object.entries(it.lock()).map(([id, { source, ref, commit }]) => [id, source, ref, commit])).toEqual(
    [
      ["notes", "https://github.com/acme/skills.git", undefined, it.repo.first],
      ["own", "./mine", undefined, undefined],
      ["pdf", "https://github.com/acme/skills.git", undefined, latest],
    ],
  );
});

test("a skill that the other tool put in place is taken over, and a pin that cannot be met costs no other", async () => {
  const it = setUp({ "notes/SKILL.md": notes(), "pdf/SKILL.md": pdf });
  writeFiles(it.project, {
    ".agents/skills/notes/SKILL.md": notes(),
    ...lockOf({
      notes: pin(hashOf("SKILL.md", notes())),
      pdf: pin(hashOf("other")),
      gone: pin(hashOf("")),
      far: pin(hashOf(""), { source: "acme/nothing" }),
    }),
  });
  const { skipped } = await it.install({}, "skills-lock.json");
  expect(skipped.map(({ id, code }) => `${id} ${code}`).sort()).toEqual([
    "far fetch-failed",
    "gone not-in-source",
    "pdf digest-mismatch",
  ]);
  expect([await it.drift(), it.quarantines()]).toEqual([["notes intact"], []]);
});

test.each([
  ["names its plugin's files", notes(`Run $\{CLAUDE_PLUGIN_ROOT}/bin/go.sh`)],
  ["has frontmatter that is written again", "---\nname: notes\ndescription: Use when: asked\n---\nGo.\n"],
])("the other tool's copy of a skill that %s is taken over, unless it was edited", async (_, text) => {
  const it = setUp({ "skills/notes/SKILL.md": text, "bin/go.sh": "ls" });
  const copy = (content) => ({ ".agents/skills/notes/SKILL.md": content });
  writeFiles(it.project, { ...copy(`${text}Mine.`), ...lockOf({ notes: pin(hashOf("SKILL.md", text)) }) });
  expect((await it.install({}, "skills-lock.json")).skipped).toMatchObject([{ code: "name-taken" }]);
  writeFiles(it.project, copy(text));
  expect((await it.install({}, "skills-lock.json")).skipped).toEqual([]);
  expect(it.skill()).not.toBe(text);
  expect(await it.drift()).toEqual(["notes intact"]);
});

test.each([
  ["<<<<<<< ours\n{}", "merge conflict"],
  ['{\n"skills": {},\n}', "not valid JSON, at line 3"],
  ['{"skills": {"a": {}}}', "skills.a.source"],
])("a lock file of %j is refused", async (text, cause) => {
  const it = setUp(undefined, { project: { "skills-lock.json": text } });
  await expect(it.installer.fetch("skills-lock.json")).rejects.toThrow(cause);
});
