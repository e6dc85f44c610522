import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, METIER_BIN, skillText, writeFiles } from "../testkit/src/index.ts";
import { startModel, TOKENS } from "./model.fixture.ts";
import { agentFolders, agentUser, installed, PI } from "./user.fixture.ts";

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
    return /(?:- |<name>)tides\b/.test(raw) ? { load: "tides" } : (lacking?.() ?? "No idea.");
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

  test("audits with no model of Metier's: it drafts the cases, runs them and grades them", async () => {
    const drafted = JSON.stringify({
      evals: [{ prompt: "When is high tide in Faro?", assertions: ["It gives an hour."] }],
    });
    const model = await startModel((request) => {
      if (request.raw.includes("You write test cases")) return drafted;
      if (!request.raw.includes("It gives an hour.")) return agentModel()(request);
      return JSON.stringify({
        grades: [{ assertion: 1, evidence: "Seen.", passed: request.raw.includes("HOUR-6") }],
      });
    });
    const user = agentUser(model.url, { project: { [`${SKILL}/SKILL.md`]: tides(6) } });

    const { skills, measured } = await json(user, "audit", "--measure", ...flags);

    expect(measured).toMatchObject({
      tokens: model.requests.length * TOKENS,
      results: [{ grader: `${agent}:users-model`, baseline: { score: 0 }, candidate: { score: 1 } }],
    });
    expect(skills).toMatchObject([
      { advice: "measure", evidence: { finding: "too-little", modelWritten: 1 } },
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

describe.runIf(installed("claude", "codex", "pi").length === 3)("all three", () => {
  const flags = ["--agent", "claude", "--agent", "codex", "--model", "claude:small", "--repeats", "1"];
  const setUp = async (script) => {
    const model = await startModel(script);
    const user = agentUser(model.url, {
      project: {
        [`${SKILL}/SKILL.md`]: tides(6),
        [`${SKILL}/evals/evals.json`]: JSON.stringify({ evals: evals.slice(0, 1) }),
        [`${SKILL}/evals/eval_queries.json`]: '[{"query": "High tide?", "should_trigger": true}]',
      },
      home: { ".metier/config.yaml": JSON.stringify({ verify: { agents: { pi: PI } } }) },
    });
    return { model, user };
  };

  test("give one table, and try the trigger queries", async () => {
    const { model, user } = await setUp(agentModel());

    const { stdout } = await user.metier(["skill", "verify", "tides", ...flags, "--agent", "pi"]);
    const { results } = await json(user, "verify", "tides", "--triggers", ...flags);

    for (const row of [/claude [\d.]+ +small/, /codex [\d.]+ +users-model/, /pi [\d.]+ +default/])
      expect(stdout).toMatch(new RegExp(`^tides +${row.source} +\\+100 .* 100% +110 → 220 +review$`, "m"));
    expect(new Set(model.requests.map((request) => request.model))).toEqual(
      new Set(["small", "users-model"]),
    );
    expect(results).toMatchObject(["claude", "codex"].map((agent) => ({ agent, recall: 1 })));
  });
});

test.each(installed("claude", "codex"))("Ctrl-C ends %s and the command that it runs", async (agent) => {
  const marker = `600.${process.pid}`;
  const isRunning = () =>
    execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).includes(`sleep ${marker}`);
  const model = await startModel(() => ({ run: `sleep ${marker}` }));
  const { project, env } = agentUser(model.url, files);
  const args = [METIER_BIN, "skill", "verify", "tides", "--agent", agent, "--concurrency", "1"];
  const child = spawn(process.execPath, args, { cwd: project, env, stdio: "ignore" });
  await expect.poll(isRunning, { timeout: 120_000 }).toBe(true);

  child.kill("SIGINT");

  await once(child, "close");
  await expect.poll(isRunning, { timeout: 30_000 }).toBe(false);
});

test.runIf(installed("claude").length)(
  "a plugin that Claude Code installed is read as it reads it, and can be verified on it",
  async () => {
    const model = await startModel(agentModel());
    const plugins = [{ name: "sea", source: "./", strict: false, skills: ["./skills/tides"] }];
    const user = agentUser(model.url, {
      home: {
        "market/.claude-plugin/marketplace.json": JSON.stringify({
          name: "market",
          owner: { name: "test" },
          plugins,
        }),
        "market/skills/tides/SKILL.md": tides(6),
        "market/skills/tides/evals/evals.json": JSON.stringify({ evals: evals.slice(0, 1) }),
        "market/skills/unlisted/SKILL.md": skillText("unlisted"),
      },
    });
    for (const args of [
      ["marketplace", "add", join(user.home, "market")],
      ["install", "sea@market"],
    ])
      execFileSync("claude", ["plugin", ...args], { cwd: user.project, env: user.env });

    expect((await json(user, "audit")).skills).toMatchObject([{ id: "tides", plugin: "sea" }]);
    expect(await json(user, "verify", "sea:tides", "--agent", "claude", "--repeats", "1")).toMatchObject({
      baseline: { score: 0, loadRate: 0 },
      candidate: { score: 1, loadRate: 1 },
    });
    expect(model.requests.some(({ raw }) => raw.includes("sea:tides"))).toBe(false);
  },
);
