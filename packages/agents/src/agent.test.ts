import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { hasProgram, scratchFolder, skillText } from "@metier/testkit";
import { describe, expect, test, vi } from "vitest";
import { openAgent } from "./agent.ts";

const print = (...events) => events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n");
const result = (fields) => ({ type: "result", subtype: "success", ...fields });

/** A user whose `name` is a shell script. With `bare`, their PATH has no bubblewrap. */
function userWith(name, script, { home = {}, bare = false } = {}) {
  const bin = scratchFolder({
    [name]: `#!/bin/sh\nPATH=/usr/bin:/bin\n[ "$1" = --version ] && exec echo 9.8.7\n${script}\n`,
  });
  chmodSync(join(bin, name), 0o755);
  return { home: scratchFolder(home), env: { PATH: bare ? bin : `${bin}:/usr/bin:/bin` } };
}

async function run(name, script, task = {}, options = {}) {
  const agent = await openAgent(name, { ...userWith(name, script), unsandboxed: true, ...options });
  return agent.run({ prompt: "Go.", workspace: scratchFolder(), ...task });
}

describe("opening an agent", () => {
  test("names the choices, and how to install one that is missing", async () => {
    const user = { home: scratchFolder(), env: { PATH: scratchFolder() } };
    await expect(openAgent("cursor", user)).rejects.toThrow("Choose from metier, claude, codex");
    await expect(openAgent("codex", user)).rejects.toThrow("npm install --global @openai/codex");
  });

  test.runIf(process.platform === "linux")("needs leave to run where there is no sandbox", async () => {
    const user = userWith("claude", "", { bare: true });
    await expect(openAgent("claude", user)).rejects.toThrow("--unsandboxed");
    expect(await openAgent("claude", { ...user, unsandboxed: true })).toMatchObject({
      version: "9.8.7",
      isSandboxed: false,
      alwaysHasNetwork: true,
    });
  });

  test("its fingerprint follows the user's model and provider, and holds no key", async () => {
    const open = (config) =>
      openAgent("codex", {
        ...userWith("codex", "", { home: { ".codex/config.toml": config } }),
        unsandboxed: true,
      });
    const provider = (url) =>
      `model = "m"\n[model_providers.p]\nbase_url = "${url}"\nexperimental_bearer_token = "KEY"`;
    const [one, other] = [await open(provider("http://one")), await open(provider("http://other"))];
    expect(one.model.id).toBe("codex:m");
    expect(one.fingerprint).not.toEqual(other.fingerprint);
    expect(JSON.stringify(one.fingerprint)).not.toContain("KEY");
  });
});

describe("a run", () => {
  test("counts sub-agents' tokens, and the cost", async () => {
    const tokens = { inputTokens: 10, outputTokens: 2, cacheReadInputTokens: 5 };
    const last = result({ result: "Hi.", total_cost_usd: 0.5, modelUsage: { big: tokens, small: tokens } });
    const outcome = await run("claude", `echo Updating\n${print({ type: "a-new-kind" }, last)}`);
    expect(outcome).toMatchObject({ answer: "Hi.", tokens: 34, costUsd: 0.5, error: undefined });
  });

  test.each([
    ["claude", print({ type: "assistant", message: 7 }), "unknown-events"],
    ["claude", print({ kind: "finished" }), "unknown-events"],
    ["codex", print({ type: "turn.completed", tokens: 3 }), "unknown-events"],
    [
      "claude",
      print(result({ is_error: true, result: "Not logged in · Please run /login" })),
      "unauthorized",
    ],
    ["claude", print(result({ is_error: true, result: "You have hit your session limit" })), "rate-limited"],
    ["claude", print(result({ is_error: true, result: "Prompt is too long" })), "context-overflow"],
    [
      "claude",
      print(
        result({ is_error: true, api_error_status: 429, result: "The 1M context window needs extra usage" }),
      ),
      "rate-limited",
    ],
    [
      "codex",
      print({ type: "turn.failed", error: { message: "Rate limit reached. Reduce the context length." } }),
      "rate-limited",
    ],
    [
      "codex",
      print({ type: "turn.failed", error: { message: "You have hit your usage limit." } }),
      "rate-limited",
    ],
    ["codex", "echo 'unexpected argument' >&2; exit 2", "agent-failed"],
  ])("%s that does `%s` gives %s", async (name, script, code) => {
    expect((await run(name, script)).error?.code).toBe(code);
  });

  test("a read that fails is no load, and a skill is known by its file", async () => {
    const arm = scratchFolder({ "folder/SKILL.md": skillText("tides") });
    const command = (id, path, output, code) => ({
      type: "item.completed",
      item: {
        id,
        type: "command_execution",
        command: `cat ${path}`,
        aggregated_output: output,
        exit_code: code,
      },
    });
    const script = print(
      command("1", ".agents/skills/gone/SKILL.md", "cat: .agents/skills/gone/SKILL.md: No such file", 1),
      command("2", `${arm}/folder/SKILL.md`, "Body.", 0),
    );
    const skills = [{ id: "tides", description: "", path: join(arm, "folder/SKILL.md") }];

    const outcome = await run("codex", `${script}; sleep 600`, { skills, stopOnLoad: "tides" });

    expect(outcome).toMatchObject({ loaded: ["tides"], error: { code: "step-limit" } });
    expect(outcome.tokens).toBeGreaterThan(0);
  });

  test("has Claude Code's rules but not Codex's, and the arm's files where the user's copy was", async () => {
    const home = {
      ".claude/rules/style.md": "Rule.",
      ".codex/rules/default.rules": "Allow.",
      ".claude/skills/tides/SKILL.md": skillText("tides"),
      ".claude/skills/tides/table": "Own.",
    };
    const files = "~/.claude/rules/* ~/.codex/rules/* ~/.claude/skills/tides/table";
    const script = `printf '{"type":"result","subtype":"success","result":"%s"}\\n' "$(cat ${files})"`;
    const agent = await openAgent("claude", { ...userWith("claude", script, { home }), unsandboxed: true });
    const arm = scratchFolder({ "SKILL.md": skillText("tides"), table: "Arm." });
    const answerWith = async (...skills) =>
      (await agent.run({ prompt: "Go.", workspace: scratchFolder(), hideSkill: ["tides"], skills })).answer;

    expect(await answerWith({ id: "tides", description: "", path: join(arm, "SKILL.md") })).toBe("Rule.Arm.");
    expect(await answerWith()).toBe("Rule.");
  });

  test("asks for a skill by name in the agent's own way", async () => {
    const skills = [{ id: "sea/tides", description: "", path: join(scratchFolder({ "a.md": "" }), "a.md") }];
    const script = `printf '{"type":"item.completed","item":{"id":"1","type":"agent_message","text":"%s"}}\\n' "$(cat)"`;
    const outcome = await run("codex", script, { skills, prompt: "/skill sea/tides When?" });
    expect(outcome).toMatchObject({ answer: "$sea-tides When?", loaded: ["sea/tides"] });
  });

  test.runIf(process.platform === "linux").each(["time limit", "abort"])(
    "ends with its whole group on %s",
    async (how) => {
      const workspace = scratchFolder();
      const stop = new AbortController();
      const user = userWith("claude", "sleep 600 & echo $! > pid; wait", { bare: true });
      const agent = await openAgent("claude", {
        ...user,
        unsandboxed: true,
        timeoutMs: how === "abort" ? 600_000 : 3_000,
      });
      const ended = agent
        .run({ prompt: "Go.", workspace, signal: stop.signal })
        .then(({ error }) => error?.code, String);
      const pid = await vi.waitUntil(
        () => existsSync(join(workspace, "pid")) && readFileSync(join(workspace, "pid"), "utf8").trim(),
        60_000,
      );
      if (how === "abort") stop.abort("Stopped.");

      expect(await ended).toBe(how === "abort" ? "Stopped." : "time-limit");
      await vi.waitFor(() => expect(existsSync(`/proc/${pid}/cwd`)).toBe(false), 60_000);
    },
  );
});

describe("a command as an agent", () => {
  const home = {
    ".agents/skills/tides/SKILL.md": skillText("tides"),
    ".agents/skills/waves/SKILL.md": skillText("waves"),
    ".mine/settings": "mine",
    ".mine/sessions/old": "",
    ".ssh/id": "key",
  };
  const commands = { mine: { command: ["mine", "{prompt}"], skills: ".mine/skills" } };

  test.runIf(process.platform === "linux")(
    "has the user's settings and not the skill, even with no sandbox",
    async () => {
      const script =
        'echo "$1" $(ls ~/.agents/skills ~/.mine/settings | grep -v :) | sed "s|$HOME||"; mkdir ~/.mine/sessions; : > ~/.mine/sessions/new';
      const user = userWith("mine", script, { home, bare: true });
      const agent = await openAgent("mine", { ...user, commands, unsandboxed: true });

      const { answer } = await agent.run({
        prompt: "$(id) $&",
        workspace: scratchFolder(),
        hideSkill: ["tides"],
      });

      expect(answer).toBe("$(id) $& /.mine/settings waves");
      expect(readdirSync(join(user.home, ".mine/sessions"))).toEqual(["old"]);
      expect(agent.reportsLoads).toBe(false);
    },
  );

  test.runIf(hasProgram("bwrap"))(
    "cannot read what is hidden, and never changes the user's skills",
    async () => {
      const user = userWith(
        "mine",
        'cat "$1"/cases "$1"/.ssh/id ~/.ssh/id; touch "$1"/new; ls .mine/skills',
        {
          home: { ...home, cases: "answers" },
        },
      );
      const workspace = scratchFolder();
      symlinkSync(join(user.home, ".agents"), join(workspace, ".mine"));
      const skills = [{ id: "card", description: "", path: join(scratchFolder({ "a.md": "" }), "a.md") }];
      const agent = await openAgent("mine", { ...user, commands });

      const { answer } = await agent.run({
        prompt: user.home,
        workspace,
        skills,
        hidden: [join(user.home, "cases")],
      });

      expect(answer).toBe("card");
      expect(existsSync(join(user.home, "new"))).toBe(false);
      expect(readdirSync(join(user.home, ".agents/skills"))).toEqual(["tides", "waves"]);
      expect(readdirSync(join(workspace, ".mine/skills"))).toEqual([]);
    },
  );
});
