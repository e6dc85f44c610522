import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "@metier/core/testing";
import { createUser, git, skillText, writeFiles } from "@metier/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { createRuntime, passesCheck } from "../index.ts";
import { evalsText, FOLDER, obedient, setUpVerifier, skillFiles } from "./verify.fixture.ts";

function commit(project) {
  git(project, "add", ".");
  git(project, "commit", "--allow-empty", "-m", "Work");
}

/** A clone of the author's work under another home, which has no model. */
async function cloneOf({ project }) {
  commit(project);
  const user = createUser();
  const clone = join(user.home, "clone");
  git(user.home, "clone", project, clone);
  const runtime = await createRuntime({ cwd: clone, env: user.env });
  onTestFinished(() => runtime.close());
  const check = async (base = "start") =>
    (await runtime.verifier.verifyAll({ base, recorded: true })).results;
  return { clone, runtime, check };
}

/** An author who has changed `notes` from one word to another since the tag `start`. */
async function changing(before, after) {
  const author = await setUpVerifier({ project: skillFiles(`Say ${before}.`) });
  commit(author.user.project);
  git(author.user.project, "tag", "start");
  author.save(skillFiles(`Say ${after}.`));
  return { ...author, record: () => author.verifier.verify("notes", { base: "start", record: true }) };
}

describe("a recorded verdict", () => {
  it("passes a check in a clone with no model, and is shown there", async () => {
    const { user, record } = await changing("BAD", "GOOD");
    const { recordedIn, verdictId } = await record();
    expect(readFileSync(recordedIn, "utf8")).not.toMatch(
      new RegExp(`Task 1|GOOD|${user.home}|${user.project}`),
    );
    const { check, runtime } = await cloneOf(user);
    const [result] = await check();
    expect(result).toMatchObject({ outcome: "recorded", recommendation: "promote", candidate: { score: 1 } });
    expect(passesCheck(result)).toBe(true);
    expect((await runtime.changes.history("notes")).verdict).toMatchObject({
      verdictId,
      recorded: true,
      stale: false,
    });
    expect(await runtime.verifier.verdict(verdictId)).toMatchObject({ id: "notes", gain: { mean: 1 } });
    expect((await runtime.care.audit()).skills[0].evidence).toMatchObject({ finding: "gain", cases: 4 });
  });

  it("fails the check if it is revert", async () => {
    const { user, record } = await changing("GOOD", "BAD");
    await record();
    const [result] = await (await cloneOf(user)).check();
    expect([result.recommendation, passesCheck(result)]).toEqual(["revert", false]);
  });

  it("stays revert after an attempt with fewer repeats, here and in a clone", async () => {
    const { user, save, verifier, listed, runtime } = await changing("GOOD", "BAD");
    save(skillFiles("Say BAD.", evalsText(2)));
    const attempt = (repeats) =>
      verifier.verify("notes", { base: "start", record: true, force: true, repeats });
    expect([await attempt(3), await attempt(1)]).toMatchObject([
      { recommendation: "revert" },
      { recommendation: "review" },
    ]);
    expect(await (await cloneOf(user)).check()).toMatchObject([{ recommendation: "revert", repeats: 3 }]);
    expect((await listed()).verdict.recommendation).toBe("revert");
    expect((await runtime.care.audit()).skills[0].evidence.finding).toBe("harm");
  });

  it.for([
    ["It has changed", (clone) => writeFiles(clone, skillFiles("Say GOOD. Now."))],
    ["It has changed", (clone) => chmodSync(join(clone, FOLDER, "SKILL.md"), 0o755)],
    ["cases or a regression suite", (clone) => writeFiles(clone, skillFiles("Say GOOD.", evalsText(5)))],
    ["cases or a regression suite", (clone) => writeFiles(clone, { ".metier/evals/a.json": evalsText(1) })],
  ])("no longer counts after an edit, and says: %s", async ([cause, edit]) => {
    const { user, record } = await changing("BAD", "GOOD");
    await record();
    const { clone, check, runtime } = await cloneOf(user);
    edit(clone);
    expect(await check()).toMatchObject([
      { error: { code: "not-recorded", message: expect.stringContaining(cause) } },
    ]);
    expect(await runtime.verifier.verdicts("notes")).toEqual([]);
  });

  it("does not count against another baseline, or from a file in conflict", async () => {
    const { user, record, save } = await changing("BAD", "WORSE");
    commit(user.project);
    git(user.project, "tag", "later");
    save(skillFiles());
    await record();
    const { check } = await cloneOf(user);
    expect((await check("later"))[0].error.message).toContain("another baseline");
    const [{ recordedIn }] = await check();
    const text = readFileSync(recordedIn, "utf8");
    writeFileSync(recordedIn, `<<<<<<< ours\n${text}=======\n${text}>>>>>>> theirs\n`);
    expect((await check())[0].error.message).toMatch(/evidence.*merge conflict/);
  });

  it("is not there unless it was asked for, or a promotion rested on it", async () => {
    const { user, verifier, agentWrites, promote, save } = await setUpVerifier({ project: {} });
    commit(user.project);
    git(user.project, "tag", "start");
    await agentWrites("Say GOOD.");
    save({ [`${FOLDER}/evals/evals.json`]: evalsText() });
    await verifier.verify("notes");
    expect((await (await cloneOf(user)).check())[0].error.message).toContain("no recorded verdict");
    await promote();
    expect((await (await cloneOf(user)).check()).map(passesCheck)).toEqual([true]);
  });

  it.for([
    ["at the root", "."],
    ["in its package", "pkg/a"],
  ])("of a monorepo's skill passes a check at the root, if it was made %s", async ([, cwd]) => {
    const nested = (word) => skillFiles(`Say ${word}.`, evalsText(), `pkg/a/${FOLDER}`);
    const { user, save } = await setUpVerifier({ project: { ...skillFiles(), ...nested("BAD") } });
    commit(user.project);
    git(user.project, "tag", "start");
    save(nested("GOOD"));
    const [missing] = await (await cloneOf(user)).check();
    expect(missing.error.message).toMatch(/pkg\/a.*metier skill verify --base start --record$/s);

    const model = scriptedModel(obedient);
    const author = await createRuntime({ cwd: join(user.project, cwd), env: user.env, model });
    onTestFinished(() => author.close());
    await author.verifier.verifyAll({ base: "start", record: true, repeats: 1 });
    expect(await (await cloneOf(user)).check()).toMatchObject([
      { outcome: "recorded", recommendation: "promote" },
    ]);
  });

  it("merges with those of other shards by being copied", async () => {
    const { user, verifier, save } = await changing("BAD", "GOOD");
    save({
      ".metier/skills/other/SKILL.md": skillText("other"),
      ".metier/skills/other/evals/evals.json": evalsText(1),
    });
    const { clone, check } = await cloneOf(user);
    const passing = [];
    for (const index of [1, 2]) {
      const { results } = await verifier.verifyAll({
        base: "start",
        record: true,
        shard: { index, count: 2 },
      });
      for (const { recordedIn } of results)
        writeFiles(clone, { [recordedIn.slice(user.project.length + 1)]: readFileSync(recordedIn, "utf8") });
      passing.push((await check()).map(passesCheck));
    }
    expect(passing).toEqual([
      [true, false],
      [true, true],
    ]);
  });
});
