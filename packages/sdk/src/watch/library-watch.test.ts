import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createUser, skillText, writeFiles } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { createRuntime } from "../runtime.ts";

const SKILLS = "store/agents/skills";

test("a watched library gives what an unwatched one does, at once, after any change on disk", async () => {
  const skill = (name, word = "nothing") => skillText(name, `Use for ${word}.`);
  const many = Array.from({ length: 210 }, (_, index) => [
    `${SKILLS}/s${index}/SKILL.md`,
    skill(`s${index}`),
  ]);
  const user = createUser({
    home: {
      ...Object.fromEntries(many),
      "far/linked/SKILL.md": skill("linked"),
      "far/card.md": skill("card"),
    },
  });
  const at = (...parts) => join(user.home, ...parts);
  const write = (path, text) => writeFiles(user.home, { [path]: text });
  symlinkSync(at("store/agents"), at(".agents"));
  symlinkSync(at("far/linked"), at(SKILLS, "linked"));
  symlinkSync(at("far/card.md"), at(SKILLS, "card.md"));
  symlinkSync(at("far/later"), at(SKILLS, "later"));
  const open = async (watch) => {
    const runtime = await createRuntime({ cwd: user.project, env: user.env, watch });
    onTestFinished(() => runtime.close());
    return async () =>
      (await runtime.skills.list()).skills.map(({ id, description }) => `${id} ${description}`);
  };
  const [watched, plain] = [await open(true), await open(false)];

  const changes = {
    "an edit": () => write(`${SKILLS}/s1/SKILL.md`, skill("s1", "edits")),
    "a second edit": () => write(`${SKILLS}/s1/SKILL.md`, skill("s1", "again")),
    "a new skill": () => write(`${SKILLS}/new/SKILL.md`, skill("new")),
    "a new member": () => write(`${SKILLS}/new/deep/member/SKILL.md`, skill("member")),
    "a folder made anew": () => {
      rmSync(at(SKILLS, "s2"), { recursive: true });
      write(`${SKILLS}/s2/SKILL.md`, skill("s2", "rebirth"));
    },
    "an edit in that folder": () => write(`${SKILLS}/s2/SKILL.md`, skill("s2", "more")),
    "a removal": () => rmSync(at(SKILLS, "s3"), { recursive: true }),
    "an edit through a linked folder": () => write("far/linked/SKILL.md", skill("linked", "links")),
    "an edit of a linked file": () => write("far/card.md", skill("card", "cards")),
    "a link's target that appears": () => write("far/later/SKILL.md", skill("later")),
    "a move above a link's target": () => renameSync(at("far"), at("farther")),
    "a move above the root": () => renameSync(at("store"), at("old")),
  };
  for (const [name, change] of Object.entries(changes)) {
    // Fresh times are not trusted, and a library is watched from the read after the one that found it.
    await sleep(60);
    await watched();
    const before = await watched();
    change();
    const after = await watched();
    expect(after, name).toEqual(await plain());
    expect(after, name).not.toEqual(before);
  }
});
