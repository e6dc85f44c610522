import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, skillText, startEndpoint } from "@metier/testkit";
import { describe, expect, it } from "vitest";

const FOLDER = ".agents/skills/notes";
const casesOf = (count, word) =>
  Array.from({ length: count }, (_, id) => ({ id, prompt: `${word} ${id}`, checks: [{ contains: "GOOD" }] }));

function script({ messages }) {
  const [system, last] = [messages[0].content, messages.at(-1).content];
  if (system.startsWith("You edit a skill"))
    return JSON.stringify({
      edits: [{ path: "SKILL.md", old: "BAD", new: "GOOD" }],
      why: "A typo.\u001b[2J",
    });
  if (last.includes('"cases"')) return JSON.stringify({ evals: casesOf(6, "Drafted") });
  if (!system.includes("Use for notes.")) return "No idea.";
  if (messages.length === 2) return { calls: [["skill", { name: "notes" }]] };
  return /Say (\w+)\./.exec(last)[1];
}

async function setUp(count) {
  const user = createUser({
    project: {
      [`${FOLDER}/SKILL.md`]: skillText("notes", "Use for notes.", "Say BAD."),
      ...(count > 0 && { [`${FOLDER}/evals/evals.json`]: JSON.stringify({ evals: casesOf(count, "Task") }) }),
    },
  });
  const endpoint = await startEndpoint(script);
  return {
    endpoint,
    skill: (...args) => user.metier(["skill", ...args], { env: endpoint.env }),
    improve: (...args) =>
      user.metier(["skill", "improve", "notes", "--repeats", "1", ...args], { env: endpoint.env }),
    onDisk: () => readFileSync(join(user.project, FOLDER, "SKILL.md"), "utf8"),
  };
}

describe("metier skill improve", () => {
  it("shows the evidence and the diff, and lands them only with consent, which costs no second search", async () => {
    const { improve, onDisk, endpoint } = await setUp(8);
    const { code, stdout, stderr } = await improve();
    expect([code, onDisk()]).toEqual([1, expect.stringContaining("Say BAD.")]);
    expect(stdout).toMatch(/4 held-out cases, use 1 +0% +100%.*notes: improved/s);
    expect(stdout).not.toContain("\u001b");
    expect(stderr).toMatch(/Round 1: kept.* 100%.* tokens.*\+Say GOOD\..*Nothing was changed/s);

    const { length } = endpoint.requests;
    expect(JSON.parse((await improve("--yes", "--json")).stdout)).toMatchObject({
      outcome: "improved",
      heldOut: { cases: 4, before: 0, after: 1, uses: 1 },
      applied: true,
    });
    expect([onDisk(), endpoint.requests.length]).toEqual([expect.stringContaining("Say GOOD."), length]);
  });

  it("advises steps that end in a promotion on a verdict", async () => {
    const { improve, skill } = await setUp(8);
    const [verify, promote] = (await improve("--yes")).stderr.match(/(?<=metier skill )\w+ notes/g);
    expect([verify, promote]).toEqual(["verify notes", "promote notes"]);
    await skill("verify", "notes");
    const { code, stdout, stderr } = await skill("promote", "notes", "--yes");
    expect([code, stdout + stderr]).toEqual([0, expect.not.stringContaining("without evidence")]);
  });

  it("drafts more cases first if there are too few, and counts them", async () => {
    const { improve, endpoint } = await setUp(2);
    expect(await improve()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("metier skill draft-evals notes"),
    });
    expect(endpoint.requests).toEqual([]);
    expect(JSON.parse((await improve("--yes", "--json")).stdout)).toMatchObject({
      outcome: "improved",
      modelWritten: 6,
    });
  });

  it("offers the cases that the audit drafted, and pays for no others", async () => {
    const { skill, improve, endpoint } = await setUp(0);
    const draftings = () =>
      endpoint.requests.filter((each) => JSON.stringify(each).includes("You write test cases")).length;
    expect((await skill("audit", "--measure")).stdout).toContain("metier skill improve notes");
    expect((await improve()).stderr).toMatch(/The audit has drafted 6.*draft-evals notes/);
    expect((await skill("draft-evals", "notes")).stderr).toMatch(/The audit drafted these.*Drafted 5/s);
    expect(draftings()).toBe(1);
    await skill("draft-evals", "notes", "--count", "6");
    expect(draftings()).toBe(2);

    expect(JSON.parse((await improve("--yes", "--json")).stdout)).toMatchObject({
      applied: true,
      modelWritten: 6,
    });
    expect(draftings()).toBe(2);
  });

  it.each([
    ["--triggers", "--shorter"],
    ["--rounds", "51"],
    ["--max-loss", "80"],
  ])("takes %s %s as a wrong call", async (...args) => {
    expect((await (await setUp(8)).improve(...args)).code).toBe(2);
  });
});
