import { join } from "node:path";
import { git, hasProgram, skillText, writeFiles } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { calling } from "../runtime.fixture.ts";
import { passesCheck } from "./check.ts";
import { evalsText, FOLDER, obedient, setUpVerifier, skillFiles } from "./verify.fixture.ts";

describe("a suite of fewer than four cases", () => {
  it("earns no promotion and is offered more cases, but shows harm", async () => {
    const { verifier, user, save } = await setUpVerifier({
      project: skillFiles("Say GOOD.", evalsText(2)),
      settings: { verify: {} },
    });
    expect(await verifier.verify("notes")).toMatchObject({
      recommendation: "review",
      tooFewCases: true,
      reasons: expect.arrayContaining([expect.stringContaining("draft-evals notes")]),
    });
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Start");
    save(skillFiles("Be helpful.", evalsText(2)));
    const gutted = await verifier.verify("notes", { base: "main" });
    expect([gutted.recommendation, passesCheck(gutted)]).toEqual(["revert", false]);
  });
});

it("reports a case that lacks its input, which fails a check", async () => {
  const evals = [
    { prompt: "A", checks: [{ contains: "GOOD" }] },
    { prompt: "B", expected: "C", files: ["gone.csv"] },
  ];
  const { verifier } = await setUpVerifier({ project: skillFiles("Say GOOD.", JSON.stringify(evals)) });
  const verdict = await verifier.verify("notes");
  expect([verdict.skipped, passesCheck(verdict)]).toEqual([
    [{ id: "2", reason: expect.stringContaining("gone.csv") }],
    false,
  ]);
});

it("takes trigger queries from a file of another name", async () => {
  const queries = {
    [`${FOLDER}/evals/trigger-eval.json`]: JSON.stringify({ should_trigger: ["Take notes"] }),
  };
  const { verifier } = await setUpVerifier({ project: { ...skillFiles(), ...queries }, script: obedient });
  expect((await verifier.triggers("notes")).recall).toBe(1);
});

describe.runIf(hasProgram("bwrap"))("in the sandbox", () => {
  it("the grader sees a script run, and nothing of the skill, which earns nothing for being used", async () => {
    const graded = [];
    const script = ({ system, messages, tools }) => {
      if (tools.length === 0) {
        graded.push(messages[0].content);
        return '{"grades": [{"evidence": "7", "passed": true}]}';
      }
      if (!system.includes("Use for notes.")) return "7";
      if (messages.length === 1) return calling(["skill", { name: "notes" }]);
      const folder = /Skill folder: (.+)/.exec(messages[2].content)?.[1];
      const command = `cat ${folder}/SKILL.md; sh ${folder}/scripts/sum.sh`;
      return messages.length === 3 ? calling(["bash", { command }]) : "7";
    };
    const evals = {
      question: "Sum?",
      expected_skill: "notes",
      expected_script: "scripts/sum.sh",
      expected_behavior: ["Reads SKILL.md first", "Says 7"],
    };
    const project = {
      ...skillFiles("SECRET", JSON.stringify(evals)),
      [`${FOLDER}/scripts/sum.sh`]: "echo 7",
    };
    const { gain, candidate, criteria } = await (await setUpVerifier({ project, script })).verifier.verify(
      "notes",
    );
    expect([gain.mean, candidate.passRate]).toEqual([0, 1]);
    expect(criteria.map(({ criterion, by }) => `${by}: ${criterion}`)).toEqual([
      "check: Reads SKILL.md first",
      "check: Runs scripts/sum.sh",
      "model: Says 7",
    ]);
    expect(graded.flatMap((text) => JSON.parse(text).toolCalls)).toEqual([
      { tool: "bash", input: "sh scripts/sum.sh" },
    ]);
    expect(graded.join()).not.toMatch(/SECRET|notes|SKILL/);
  });

  /** What `cat` gives each arm for these files. */
  async function readings(paths, options) {
    const seen = [];
    const script = ({ messages }) => {
      if (messages.length === 1) return calling(["bash", { command: `cat ${paths().join(" ")}` }]);
      seen.push(messages.at(-1).content);
      return "GOOD";
    };
    const made = await setUpVerifier({ script, ...options, settings: { verify: { repeats: 1 } } });
    return { ...made, read: () => made.verifier.verify("notes").then(() => seen.join()) };
  }
  const CASES = evalsText(1, { expected_output: "ANSWERS" });

  it("a run cannot read the cases in the main checkout or a sibling worktree", async () => {
    const { user } = await setUpVerifier({ project: skillFiles("Hi.", CASES) });
    const [own, sibling] = [join(user.home, "own"), join(user.home, "sibling")];
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Start");
    for (const folder of [own, sibling]) git(user.project, "worktree", "add", folder);
    const paths = () => [
      join(user.home, "mine.txt"),
      ...[user.project, sibling].map((root) => join(root, FOLDER, "evals/evals.json")),
    ];
    writeFiles(user.home, { "mine.txt": "MINE" });
    const seen = await (await readings(paths, { user: { ...user, project: own }, project: {} })).read();
    expect([seen.includes("MINE"), seen.includes("ANSWERS")]).toEqual([true, false]);
  });

  it("a run cannot read the cases in the folder that the skill was installed from", async () => {
    const paths = () => ["mine.txt", "source/evals/evals.json"].map((path) => join(user.home, path));
    const { user, runtime, read } = await readings(paths, { project: {} });
    writeFiles(user.home, {
      "mine.txt": "MINE",
      "source/skills/notes/SKILL.md": skillText("notes"),
      "source/evals/evals.json": JSON.stringify({ skill_name: "notes", ...JSON.parse(CASES) }),
    });
    await (await (await runtime.installer.fetch(join(user.home, "source"))).plan({})).apply();
    const seen = await read();
    expect([seen.includes("MINE"), seen.includes("ANSWERS")]).toEqual([true, false]);
  });
});
