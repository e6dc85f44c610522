// Two clones and a worktree take random steps. The model knows which texts a person wrote or promoted.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { setUpTeam } from "../team.fixture.ts";

const STORIES = Number(process.env.STORIES ?? 3);
const STEPS = 70;
const SKILLS = ["notes", "plans"];
const ACTIONS = ["write", "write", "edit", "promote", "revert", "remove", "load", "switch", "merge", "merge"];
const REFUSALS = ["unknown-skill", "removed-skill", "nothing-to-revert"];

const step = fc.record({
  action: fc.constantFrom(...ACTIONS),
  at: fc.nat(2),
  id: fc.constantFrom(...SKILLS),
  pick: fc.nat(999),
});
const stories = fc.sample(fc.noBias(fc.array(step, { minLength: STEPS, maxLength: STEPS })), STORIES);

test.each(stories.map((story, index) => [index, story]))(
  "story %i promotes only what a person wrote or promoted",
  async (_, story) => {
    const { main, clone, worktree } = setUpTeam();
    const checkouts = [main, clone(), worktree()];
    const [vouchedFor, written] = [new Set(["First."]), []];
    const editOf = new Map();
    // Texts whose record a person may have thrown out in a merge. They stay trials, but an edit of one is that person's own.
    const unlisted = new Set();
    // An edit of a trial is still mostly the agent's.
    const isVouchedFor = (text) =>
      vouchedFor.has(text) || (editOf.has(text) && isVouchedFor(editOf.get(text)));
    let [promoted, trials] = [0, 0];

    const actions = {
      async write(here, id, pick) {
        // An agent may come up with an earlier text again.
        const again = pick % 4 === 0 && written.filter((text) => text.startsWith(id))[pick % 3];
        written.push(again || `${id} by the agent ${written.length}`);
        await here.write(written.at(-1), { name: id });
        if (!again) expect(await here.isTrial(id)).toBe(true);
      },
      edit(here, id) {
        written.push(`${id} by hand ${written.length}`);
        if (here.body(id) && !unlisted.has(here.body(id))) editOf.set(written.at(-1), here.body(id));
        else vouchedFor.add(written.at(-1));
        here.edit(written.at(-1), id);
      },
      async promote(here, id) {
        await here.promote(id);
        vouchedFor.add(here.body(id));
        expect(await here.isTrial(id)).toBe(false);
      },
      revert: (here, id) => here.revert(undefined, id),
      remove: (here, id) => here.remove(id),
      load: (here, id) => here.load(id),
      switch(here, _id, pick) {
        here.commit();
        const branch = `${checkouts.indexOf(here)}-${pick % 2}`;
        here.git("switch", ...(here.git("branch", "--list", branch).trim() ? [] : ["--create"]), branch);
      },
      merge(here, _id, pick) {
        const there = checkouts[(checkouts.indexOf(here) + 1 + (pick % 2)) % 3];
        for (const each of [here, there]) each.commit();
        try {
          here.git("pull", "--no-rebase", "--no-edit", there.root, "HEAD");
        } catch {
          const conflicts = resolve(here, pick);
          for (const id of SKILLS) {
            const [inText, inEvidence] = [`skills/${id}/`, `evidence/${id}.`].map((path) =>
              conflicts.some((each) => each.includes(path)),
            );
            if (inEvidence && !inText) unlisted.add(here.body(id));
            // Whoever keeps a skill and deletes its evidence file takes it for their own.
            if (inEvidence && !here.evidenceFiles().some((path) => path.includes(`evidence/${id}.`)))
              vouchedFor.add(here.body(id));
            // To settle a conflict in favour of a person's edit is to write it again.
            if ((inText || inEvidence) && editOf.has(here.body(id))) vouchedFor.add(here.body(id));
          }
        }
      },
    };

    for (const [index, { action, at, id, pick }] of story.entries()) {
      try {
        await actions[action](checkouts[at], id, pick);
      } catch (error) {
        if (!REFUSALS.includes(error.code)) throw error;
      }
      for (const here of checkouts)
        for (const skill of SKILLS.filter((each) => here.body(each))) {
          if (await here.isTrial(skill)) trials++;
          else if (++promoted)
            expect(
              isVouchedFor(here.body(skill)),
              `"${here.body(skill)}" after step ${index}, ${action}`,
            ).toBe(true);
        }
    }
    expect(Math.min(promoted, trials)).toBeGreaterThan(0);
  },
);

/** A person takes one side of each skill. Of its evidence file they take the same side, or overlook the conflict. Returns the paths. */
function resolve(here, pick) {
  const side = pick % 4 < 2 ? "HEAD" : "MERGE_HEAD";
  const conflicts = here.git("diff", "--name-only", "--diff-filter=U").split("\n").filter(Boolean);
  const overlooked = (path) =>
    pick % 3 === 0 &&
    path.includes("evidence") &&
    readFileSync(`${here.root}/${path}`, "utf8").includes("<<<<<<<");
  for (const path of conflicts.filter((each) => !overlooked(each))) {
    if (here.git("ls-tree", side, path).trim()) here.git("checkout", side, "--", path);
    else here.git("rm", "--force", path);
  }
  here.commit();
  return conflicts;
}
