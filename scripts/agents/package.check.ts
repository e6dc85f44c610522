import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openAgent } from "../../packages/agents/src/index.ts";
import { complete } from "../../packages/core/src/index.ts";
import { scratchFolder, skillText } from "../testkit/src/index.ts";
import { startModel, TOKENS } from "./model.fixture.ts";
import { agentFolders, agentUser, installed, PI, SIGN_IN } from "./user.fixture.ts";

const OWN = skillText("tides", "OWN-COPY of tides.");
const home = {
  ".claude/skills/tides/SKILL.md": OWN,
  ".claude/commands/tides.md": OWN,
  ".agents/skills/renamed/SKILL.md": OWN,
  ".codex/skills/tides/SKILL.md": OWN,
  ".claude/rules/style.md": "USERS-RULE",
  ".claude/projects/old/session.jsonl": OWN,
  ".claude/skills/users-other/SKILL.md": skillText("users-other"),
  ".agents/skills/users-other/SKILL.md": skillText("users-other"),
};

async function open(name, script, files = { home }) {
  const model = await startModel(script);
  const user = agentUser(model.url, files);
  const before = agentFolders(user.home);
  return { model, user, before, agent: await openAgent(name, { ...user, commands: { pi: PI } }) };
}

describe.each(installed("claude", "codex", "pi"))("%s", (name) => {
  test("runs a task as its user, with the arm's skill and no other copy, and leaves nothing behind", async () => {
    const steps = [{ load: "tides" }];
    const { agent, model, user, before } = await open(
      name,
      ({ results }) => steps[results.length] ?? "High at six.",
    );
    const arm = scratchFolder({ "tides/SKILL.md": skillText("tides", "ARM-COPY."), "card.md": "Be brief." });
    const skills = [
      { id: "tides", description: "", path: join(arm, "tides/SKILL.md") },
      { id: "a-card", description: "A card.", path: join(arm, "card.md") },
    ];
    const workspace = scratchFolder();
    steps.push({ run: `grep -Rhs OWN-COP[Y] ~/ ${user.home}; echo 1 > made; echo 1 > ${user.home}/escaped` });

    const outcome = await agent.run({
      prompt: "When is high tide?",
      workspace,
      skills,
      hideSkill: ["tides"],
    });

    expect(outcome).toMatchObject({
      error: undefined,
      answer: "High at six.",
      loaded: ["tides"],
      tokens: 3 * TOKENS,
    });
    expect(outcome.transcript.map(({ role }) => role).join(" ")).toBe(
      "user assistant tool assistant tool assistant",
    );
    const last = model.requests.at(-1);
    expect(last).toMatchObject({ model: "users-model", headers: { authorization: `Bearer ${SIGN_IN}` } });
    for (const text of ["Body of tides", "ARM-COPY", "a-card", "users-other"])
      expect(last.raw).toContain(text);
    expect(last.raw.includes("OWN-COPY")).toBe(false);
    const [{ raw: first }] = model.requests;
    expect(first.match(/(?:- |<name>)(?:tides|renamed)\b/g)).toHaveLength(1);
    expect(first.includes("USERS-RULE")).toBe(name === "claude");
    expect([existsSync(join(workspace, "made")), existsSync(join(user.home, "escaped"))]).toEqual([
      true,
      false,
    ]);
    expect(agentFolders(user.home)).toEqual(before);
    expect(agent.version).toMatch(/^\d+\.\d+\.\d+$/);
  });

  test("answers as a model, with no way to run or read anything", async () => {
    const { agent, model, user, before } = await open(name, () => "Graded.");
    const request = { system: "You grade.", messages: [{ role: "user", content: "Grade this." }], tools: [] };

    const reply = await complete(agent.model, request, AbortSignal.timeout(120_000));

    expect(reply).toMatchObject({
      message: { content: "Graded." },
      usage: { inputTokens: 100, outputTokens: 10 },
    });
    const [{ tools, raw }] = model.requests;
    expect(tools.filter((tool) => !tool.includes("user"))).toEqual([]);
    expect([raw.includes("You grade."), raw.includes("users-other")]).toEqual([true, false]);
    expect(agentFolders(user.home)).toEqual(before);
  });
});

describe.each(installed("claude", "codex"))("%s", (name) => {
  test("keeps its commands from the network and from secret variables, unless the network is asked for", async () => {
    let probe = "";
    const { model, user } = await open(name, ({ results }) => results[0] ?? { run: probe });
    probe = `(: > /dev/tcp/127.0.0.1/${new URL(model.url).port}) 2>/dev/null && echo online || echo offline; echo "[$MY_TOKEN]"`;
    const agent = await openAgent(name, { home: user.home, env: { ...user.env, MY_TOKEN: "secret" } });

    const run = async (network) =>
      (await agent.run({ prompt: "Go.", workspace: scratchFolder(), network })).answer;

    expect(await run(false)).toContain("offline\\n[]");
    expect(await run(true)).toContain("online\\n[]");
  });

  test.each([
    [429, "rate-limited", "--concurrency"],
    [401, "unauthorized", "login"],
  ])("turns a %i into an error with a remedy", async (status, code, remedy) => {
    const { agent } = await open(name, () => ({ status }));
    const { error } = await agent.run({ prompt: "Go.", workspace: scratchFolder() });
    expect(error).toEqual({ code, message: expect.stringContaining(remedy) });
  });
});

test.runIf(installed("claude").length)(
  "Claude Code's tools cannot read its sign-in, nor a plugin's copy of the skill",
  async () => {
    const steps = [];
    const { agent, model, user } = await open("claude", ({ results }) => steps[results.length] ?? "Done.", {
      home: {
        "market/.claude-plugin/marketplace.json": JSON.stringify({
          name: "market",
          owner: { name: "test" },
          plugins: [{ name: "sea", source: "./sea" }],
        }),
        "market/sea/skills/tides/SKILL.md": OWN,
        "market/sea/skills/waves/SKILL.md": skillText("waves"),
      },
    });
    for (const args of [
      ["marketplace", "add", join(user.home, "market")],
      ["install", "sea@market"],
    ])
      execFileSync("claude", ["plugin", ...args], { cwd: user.project, env: user.env });
    const signIn = join(user.home, ".claude/.credentials.json");
    steps.push(
      { load: "sea:tides" },
      { load: "sea:waves" },
      { run: `cat ${signIn} ~/.claude/.credentials.json` },
    );
    steps.push({ call: ["Read", { file_path: signIn }] });

    const { loaded } = await agent.run({ prompt: "Go.", workspace: scratchFolder(), hideSkill: ["tides"] });

    expect(loaded).toEqual(["sea:waves"]);
    const { raw, results } = model.requests.at(-1);
    expect([results.length, raw.includes("OWN-COPY"), raw.includes(SIGN_IN)]).toEqual([4, false, false]);
  },
);
