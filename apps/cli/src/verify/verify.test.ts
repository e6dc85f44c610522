import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, git, skillText, startEndpoint, writeFiles } from "@metier/testkit";
import { describe, expect, it } from "vitest";

const FOLDER = ".agents/skills/notes";
const evals = [1, 2, 3, 4].map((id) => ({
  id,
  prompt: `Task ${id} \u001b[2J`,
  checks: [{ contains: "GOOD" }],
}));
const skill = (body) => ({ [`${FOLDER}/SKILL.md`]: skillText("notes", "Use for notes.", body) });
const withCases = { ...skill("Say GOOD."), [`${FOLDER}/evals/evals.json`]: JSON.stringify({ evals }) };

function obedient({ messages }) {
  if (messages.length === 2 && messages[0].content.includes("Use for notes."))
    return { calls: [["skill", { name: "notes" }]] };
  return /Say (\w+)\./.exec(messages.at(-1).content)?.[1] ?? "No idea.";
}

async function setUp(project, script = obedient) {
  const user = createUser({ project });
  const endpoint = await startEndpoint(script);
  const metier = (...args) => user.metier(["skill", ...args], { env: endpoint.env });
  return { user, endpoint, metier, verify: (...args) => metier("verify", "--repeats", "1", ...args) };
}

describe("metier skill verify", () => {
  it("states its runs first, reports, and keeps the verdict for list and transcripts", async () => {
    const { verify, metier, endpoint } = await setUp(withCases);
    const { code, stdout, stderr } = await verify("notes");
    expect([code, stderr]).toEqual([0, expect.stringContaining("4 cases × 2 arms × 1 = 8 runs")]);
    expect(stdout).toMatch(/pass rate +0% +100%.*Gain: \+100 points.*notes: promote/s);
    expect(stdout).not.toContain("\u001b");
    expect(JSON.parse((await verify("notes", "--json", "--check")).stdout)).toMatchObject({
      recommendation: "promote",
      coverageWarning: false,
      baseline: { passRate: 0 },
      candidate: { passRate: 1 },
      stored: true,
    });
    expect(endpoint.requests).toHaveLength(12);
    expect((await metier("list")).stdout).toContain("promote just now");
    expect((await verify("notes", "--transcripts", "1")).stdout).toMatch(
      /baseline, run 1: failed.*candidate, run 1: passed/s,
    );
  });

  it("fails a check on a harmful change since a ref, and only a check", async () => {
    const { user, verify } = await setUp(withCases);
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Start");
    expect((await verify("--base", "main", "--check")).code).toBe(0);
    writeFiles(user.project, skill("Say BAD."));
    const { code, stdout } = await verify("--base", "main", "--check", "--json");
    expect([code, JSON.parse(stdout).results[0].recommendation]).toEqual([1, "revert"]);
    expect((await verify("--base", "main")).code).toBe(0);
    git(user.project, "rm", "-rf", FOLDER);
    expect(await verify("--base", "main", "--check")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("is gone"),
    });
  });

  it("checks a recorded verdict with no model", async () => {
    const { user, verify } = await setUp({ "README.md": "" });
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Start");
    writeFiles(user.project, withCases);
    const check = () => user.metier(["skill", "verify", "--base", "main", "--check", "--recorded"]);
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining("--base main --record") });
    expect((await verify("--base", "main", "--record")).stdout).toContain(
      "Recorded in .metier/evidence/notes",
    );
    expect(await check()).toMatchObject({ code: 0, stdout: expect.stringContaining("notes: promote") });
  });

  it("writes a report on each shard's part of the changed skills", async () => {
    const { user, verify } = await setUp({ "README.md": "" });
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Start");
    writeFiles(user.project, { ...withCases, ".agents/skills/other/SKILL.md": skillText("other") });
    const reportOf = async (shard, file) => {
      await verify("--base", "main", "--shard", shard, "--report", file);
      return readFileSync(join(user.project, file), "utf8");
    };
    const [first, second] = [await reportOf("1/2", "out/1.HTML"), await reportOf("2/2", "2.md")];
    expect(first).toMatch(/^<!doctype html>.*<h2>notes: .*<dd>No idea\.<\/dd>.*<dd>GOOD<\/dd>/s);
    expect(second.match(/^### .*/gm)).toEqual(["### other: review"]);
    expect((await verify("--all", "--shard", "0/2")).code).toBe(2);
  });

  it("fails a check on a skill with no cases, which draft-evals then gives it", async () => {
    const script = (request) => (request.tools?.length ? obedient(request) : JSON.stringify({ evals }));
    const { verify, metier } = await setUp(skill("Say GOOD."), script);
    expect(await verify("notes", "--check")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("draft-evals notes"),
    });
    expect(await metier("draft-evals", "notes")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect((await metier("draft-evals", "notes", "--yes")).stdout).toContain("Added 4 model-written cases");
    expect(await verify("notes", "--check")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("model-written"),
    });
  });

  it("exits 1 with no verdict when the endpoint fails, and 2 on a wrong call", async () => {
    const { verify } = await setUp(withCases, () => ({ status: 401, message: "No." }));
    const { code, stdout } = await verify("notes", "--json");
    expect([code, JSON.parse(stdout)]).toEqual([
      1,
      { error: expect.objectContaining({ code: "too-many-errors" }) },
    ]);
    for (const args of [[], ["notes", "--all"], ["notes", "--repeats", "999"]])
      expect((await verify(...args)).code).toBe(2);
  });
});
