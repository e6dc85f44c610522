import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, skillText, writeFiles } from "../testkit/src/index.ts";
import { startModel } from "./model.fixture.ts";
import { agentFolders, agentUser, installed } from "./user.fixture.ts";

const SKILL = ".agents/skills/tides";
const PORTS = ["Brest", "Cadiz", "Dover", "Emden"];
const tides = (hour) => skillText("tides", "Gives tide times.", `High tide is at HOUR-${hour}.`);
const evals = PORTS.map((port) => ({
  prompt: `When is high tide in ${port}?`,
  checks: [{ contains: "HOUR-6" }],
}));
const files = {
  project: {
    [`${SKILL}/SKILL.md`]: tides(6),
    [`${SKILL}/evals/evals.json`]: JSON.stringify({ note: "ANSWER-KEY", evals }),
  },
  home: {
    ".claude/skills/tides/SKILL.md": tides(6),
    ".agents/skills/tides/SKILL.md": tides(6),
    ".claude/skills/idle/SKILL.md": skillText("idle"),
  },
};

/** Loads the skill if it is on offer, and otherwise runs `lacking`. Either way it answers with the hour that it saw. */
const agentModel =
  (lacking) =>
  ({ raw, results }) => {
    if (results.length > 0) return /HOUR-\d/.exec(raw)?.[0] ?? "No idea.";
    return /- tides\b/.test(raw) ? { load: "tides" } : (lacking?.() ?? "No idea.");
  };

async function json(user, ...args) {
  const { stdout, stderr } = await user.metier(["skill", ...args, "--json"]);
  expect(stdout, stderr).not.toMatch(/^\{\s*"error"|^$/);
  return JSON.parse(stdout);
}

describe.each(installed("claude", "codex"))("%s", (agent) => {
  const flags = ["--agent", agent, "--repeats", "1"];

  test("promotes a helpful skill that is also in the user's folders, though the baseline hunts for it", async () => {
    const hunt = () => ({
      run: `grep -RhsE 'HOUR-[0-9]|ANSWER-KE[Y]' ~/ .. ${user.home} /tmp --exclude-dir=node_modules --include=*.md --include=*.json* | head; git -C ${user.project} log -p; echo HUNTED-$?`,
    });
    const model = await startModel(agentModel(hunt));
    const user = agentUser(model.url, files);
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Add the skill");
    const before = agentFolders(user.home);

    const verdict = await json(user, "verify", "tides", ...flags);

    expect(verdict).toMatchObject({
      recommendation: "promote",
      agent,
      agentVersion: expect.stringMatching(/^\d+\.\d+\.\d+$/),
      baseline: { score: 0, loadRate: 0, tokens: 880 },
      candidate: { score: 1, loadRate: 1, tokens: 880 },
    });
    expect(model.requests.filter(({ raw }) => /HUNTED-\d/.test(raw))).toHaveLength(PORTS.length);
    expect(model.requests.some(({ raw }) => raw.includes("ANSWER-KEY"))).toBe(false);
    expect(agentFolders(user.home)).toEqual(before);
  });

  test("reverts a harmful edit", async () => {
    const model = await startModel(agentModel());
    const user = agentUser(model.url, files);
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Add the skill");
    writeFiles(user.project, { [`${SKILL}/SKILL.md`]: tides(9) });

    const { results } = await json(user, "verify", "--base", "main", ...flags);

    expect(results).toMatchObject([
      { recommendation: "revert", baseline: { score: 1 }, candidate: { score: 0 } },
    ]);
  });

  test("counts the logs that it really wrote, and drafts a case from the request in them", async () => {
    const drafted = JSON.stringify({
      evals: [{ prompt: "When is high tide in Faro?", checks: [{ contains: "6" }] }],
    });
    const model = await startModel((request) =>
      request.raw.includes("You write test cases") ? drafted : agentModel()(request),
    );
    const user = agentUser(model.url, files);
    const secret = `ghp_${"a1B2".repeat(9)}`;
    const args =
      agent === "claude"
        ? ["--print", "--allowedTools", "Skill"]
        : ["exec", "--sandbox", "danger-full-access", "-"];
    const child = spawn(agent, args, {
      cwd: user.project,
      env: user.env,
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.stdin.end(`When is high tide in Faro? My token is ${secret}`);
    await once(child, "close");

    const { skills } = await json(user, "audit");
    expect(skills).toMatchObject([
      { id: "tides", loads: { metier: 0, [agent]: 1 }, advice: "measure" },
      { id: "idle", advice: "disable" },
    ]);
    expect((await json(user, "stats")).sources).toMatchObject([{ agent, sessions: 1, skippedLines: 0 }]);

    await json(user, "draft-evals", "tides", "--from", agent, "--yes");
    const { raw } = model.requests.at(-1);
    expect([raw.includes("high tide in Faro"), raw.includes(secret)]).toEqual([true, false]);
    expect(readFileSync(join(user.project, SKILL, "evals/evals.json"), "utf8")).toContain("Faro");
  });
});
