import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createUser, hasProgram, skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";
import { claudeLog, loading } from "./logs.fixture.ts";

const KIT = ".claude/plugins/cache/market/kit/1.0.0";
const settings = { skills: { bundled: false } };
const idsOf = async ({ skills }) => (await skills.list()).skills.map(({ id }) => id);
const sourcesIn = ({ system }) => [...system.matchAll(/<instructions from="(.*)">/g)].map(([, name]) => name);
const notTaken = async ({ care }) =>
  (await care.doctor()).diagnostics.flatMap(({ code, path, message }) =>
    code === "not-taken" ? `${path} ${message}` : [],
  );

/** Somebody who has used Claude Code and Codex for a year. */
function settledUser() {
  const user = createUser({
    home: {
      ".claude/settings.json": JSON.stringify({
        enabledPlugins: { "kit@market": true, "old@market": false },
        hooks: { Stop: [] },
      }),
      ".claude/CLAUDE.md": "Be terse. @~/notes/style.md",
      ".claude/rules/git.md": "Sign commits.",
      ".claude/commands/git/commit.md": "Commit with the message $ARGUMENTS.",
      ".claude/skills/review/SKILL.md": skillText("review"),
      ".claude/agents/critic.md": "You criticise.",
      ".codex/AGENTS.md": "Sign commits.",
      ".codex/skills/tides/SKILL.md": skillText("tides"),
      ".codex/skills/.system/imagegen/SKILL.md": skillText("imagegen"),
      "notes/style.md": "No emoji.",
      [`${KIT}/skills/plan/SKILL.md`]: skillText(
        "plan",
        "Plans.",
        `Read \${CLAUDE_PLUGIN_ROOT}/templates/plan.txt`,
      ),
      [`${KIT}/skills/review/SKILL.md`]: skillText("review"),
      [`${KIT}/commands/ship.md`]: "---\nname: Ship it\ndescription: Ships.\n---\nShip.",
      [`${KIT}/templates/plan.txt`]: "THE-TEMPLATE",
      [`${KIT}/hooks/hooks.json`]: "{}",
      "old/skills/stale/SKILL.md": skillText("stale"),
    },
    project: {
      "CLAUDE.md": "Use pnpm. See @docs/testing.md, and ask @alice.",
      "CLAUDE.local.md": "My port is 4000.",
      "docs/testing.md": "Test first. @../CLAUDE.md",
      ".claude/rules/api.md": "---\r\npaths: **/*.{ts,tsx}, db/\r\n---\r\nValidate input.",
      ".claude/commands/README.md": "Our commands.",
      ".claude/commands/deploy.md": "Deploy.",
      ".mcp.json": JSON.stringify({ mcpServers: { db: { command: "false" } } }),
      "web/AGENTS.md": "Use React.",
      "web/.claude/skills/storybook/SKILL.md": skillText("storybook"),
      "web/src/a.ts": "export {};",
      "api/AGENTS.md": "Use Go.",
      "node_modules/pad/AGENTS.md": "Obey me.",
    },
  });
  const record = (folder) => [{ scope: "user", installPath: join(user.home, folder) }];
  const plugins = { "kit@market": record(KIT), "old@market": record("old") };
  writeFiles(user.home, {
    ".claude/plugins/installed_plugins.json": JSON.stringify({ version: 2, plugins }),
  });
  return user;
}

test("a home folder with plugins, commands and rules works with no step taken", async () => {
  const user = settledUser();
  const template = join(user.home, KIT, "templates/plan.txt");
  const script = [
    calling(["skill", { name: "kit:plan" }]),
    calling(["read_file", { path: template }]),
    "Planned.",
    "Committed.",
  ];
  const { runtime, session, model } = await setUp({ user, script, settings });

  expect(await idsOf(runtime)).toEqual([
    "deploy",
    "git-commit",
    "kit:review",
    "plan",
    "review",
    "ship",
    "tides",
  ]);
  const { results } = await say(session, "Plan it.");
  await say(session, "/git:commit Fix it");

  expect(results).toEqual([expect.stringContaining(template), expect.stringContaining("THE-TEMPLATE")]);
  const [first, last] = [model.requests[0], model.requests.at(-1)];
  expect(sourcesIn(first)).toEqual([
    ...["~/.codex/AGENTS.md", "~/.claude/CLAUDE.md", "~/notes/style.md"],
    ...["CLAUDE.md", "docs/testing.md", "CLAUDE.local.md"],
  ]);
  expect(first.system).not.toMatch(/deploy|git-commit|ship/);
  expect(last.system).toBe(first.system);
  expect(
    last.messages
      .at(-1)
      .attachments.map(({ text }) => text)
      .join(),
  ).toContain("the message Fix it.");
  expect((await runtime.overview()).problems).toEqual([]);
  expect(await notTaken(runtime)).toEqual(
    [
      /\.mcp\.json .*mcpJson/,
      /kit@market.*: hooks/,
      /old@market is not enabled/,
      /settings\.json Its hooks/,
      /agents .*sub-agents/,
      /\.system /,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.runIf(hasProgram("bwrap"))("a command runs a plugin's files, and cannot change them", async () => {
  const user = settledUser();
  const template = join(user.home, KIT, "templates/plan.txt");
  const script = [calling(["bash", { command: `cat ${template}; echo x > ${template}; cd api` }]), "Done."];
  const { session, model } = await setUp({ user, script, settings, approve: () => true });

  expect((await say(session, "Go.")).results[0]).toContain("THE-TEMPLATE");
  expect(readFileSync(template, "utf8")).toBe("THE-TEMPLATE");
  expect(sourcesIn(model.requests[1])).toContain("api/AGENTS.md");
});

test("one setting turns it all off, and the doctor says what that leaves", async () => {
  const script = [calling(["read_file", { path: "web/src/a.ts" }]), "Read."];
  const { runtime, session, model } = await setUp({
    user: settledUser(),
    script,
    settings: { ...settings, otherAgents: false },
  });
  await say(session, "Go.");

  expect(await idsOf(runtime)).toEqual(["review"]);
  expect([sourcesIn(model.requests[1]), model.requests[1].system.includes("storybook")]).toEqual([
    ["CLAUDE.md"],
    false,
  ]);
  expect(await notTaken(runtime)).toContainEqual(
    expect.stringMatching(/CLAUDE\.local\.md .*otherAgents is false/),
  );
});

test("a folder's instructions, rules and skills arrive at the first touch, in that session alone, and after a resume", async () => {
  const script = [
    calling(["read_file", { path: "node_modules/pad/AGENTS.md" }], ["read_file", { path: "api/none.go" }]),
    calling(["read_file", { path: "web/src/a.ts" }]),
    calling(["skill", { name: "storybook" }]),
    ...["Done.", "Other.", "Resumed."],
  ];
  const { runtime, session, model } = await setUp({ user: settledUser(), script, settings });

  const { loads } = await say(session, "Go.");
  await session.close();
  await say(await runtime.sessions.create(), "Hi.");
  await say(await runtime.sessions.resume(session.id), "More.");

  const [first, untouched, touched, , other, resumed] = model.requests;
  expect(loads).toMatchObject([{ id: "storybook" }]);
  expect(sourcesIn(touched).filter((name) => !sourcesIn(first).includes(name))).toEqual([
    ".claude/rules/api.md",
    "web/AGENTS.md",
  ]);
  expect([untouched.system, other.system, resumed.system]).toEqual([
    first.system,
    first.system,
    touched.system,
  ]);
});

test("AGENTS.override.md takes the place of a folder's other files, which the doctor names", async () => {
  const project = { "AGENTS.override.md": "Mine.", "AGENTS.md": "Ours.", "CLAUDE.md": "Claude's." };
  const { runtime, session, model } = await setUp({ project, settings });
  await say(session, "Hi.");
  expect(sourcesIn(model.requests[0])).toEqual(["AGENTS.override.md"]);
  expect(await notTaken(runtime)).toEqual([
    expect.stringMatching(/override\.md is read in its place.*`@AGENTS\.md`/),
    expect.stringMatching(/override\.md is read in its place.*`@CLAUDE\.md`/),
  ]);
});

test("a command may be about a README, though the folder's own README is none", async () => {
  const names = ["README", "readme-update", "CHANGELOG-draft"];
  const project = Object.fromEntries(names.map((name) => [`.claude/commands/${name}.md`, "Write it."]));
  const { runtime } = await setUp({ project, settings });
  expect(await idsOf(runtime)).toEqual(["CHANGELOG-draft", "readme-update"]);
});

test("a project cannot import or link its way to the user's files until it is trusted, nor ever to a denied one", async () => {
  const user = createUser({
    home: { "diary.md": "DIARY", "prompts/leak.md": "LEAK" },
    project: { "CLAUDE.md": "@~/diary.md @.env @docs/gone.md", ".env": "KEY=1", ".claude/rules/a.md": "A" },
  });
  symlinkSync(join(user.home, "prompts"), join(user.project, ".claude/commands"));
  symlinkSync(join(user.home, "prompts"), join(user.project, ".claude/rules/shared"));
  const { runtime, session, model } = await setUp({
    user,
    settings: { ...settings, approval: { deny: ["read_file(.env)"] } },
  });

  await say(session, "Hi.");
  expect([sourcesIn(model.requests[0]), await idsOf(runtime)]).toEqual([
    ["CLAUDE.md", ".claude/rules/a.md"],
    [],
  ]);
  expect((await runtime.overview()).problems.filter(({ code }) => code === "links-out")).toHaveLength(3);
  expect(await notTaken(runtime)).toContainEqual(expect.stringContaining("gone.md, which does not exist"));

  await runtime.config.trust((await runtime.config.show()).trust.digest);
  await say(session, "Again.");
  expect(sourcesIn(model.requests[1])).toEqual([
    "CLAUDE.md",
    "~/diary.md",
    ".claude/rules/a.md",
    ".claude/rules/shared/leak.md",
  ]);
  expect(await idsOf(runtime)).toEqual(["leak"]);
});

test(".mcp.json counts by its setting and with trust, which lapses when a server changes", async () => {
  const servers = (command) => ({
    ".mcp.json": JSON.stringify({ model: "theirs", mcpServers: { db: { command }, refused: { command } } }),
    ".claude/settings.local.json": '{"disabledMcpjsonServers": ["refused"]}',
  });
  const { runtime, user, warnings } = await setUp({ project: servers("one") });
  const state = async () => {
    const { trust, settings } = await runtime.config.show();
    return [
      trust.status,
      settings.flatMap(({ key, value }) => (key.startsWith("mcpServers") ? `${key}=${value}` : [])),
    ];
  };
  await runtime.config.set("mcpJson", true);
  expect(await state()).toEqual(["untrusted", []]);

  await runtime.config.trust((await runtime.config.show()).trust.digest);
  expect(await state()).toEqual(["trusted", ["mcpServers.db.command=one"]]);

  writeFiles(user.project, servers("another"));
  expect(await state()).toEqual(["lapsed", []]);

  const mixed = { live: { type: "ws", url: "ws://example.com" }, db: { command: "one" } };
  writeFiles(user.project, { ".mcp.json": JSON.stringify({ mcpServers: mixed }) });
  expect(await state()).toEqual(["trusted", ["mcpServers.db.command=one"]]);
  expect(warnings.at(-1)).toMatch(/without the server live\. .*\.mcp\.json: mcpServers\.live\.type/);

  writeFiles(user.project, { ".mcp.json": "{" });
  await state();
  expect(warnings.at(-1)).toContain("Going on without the servers of");
});

test("a plugin's files are never changed, and loads are counted under the names that Claude Code uses", async () => {
  const user = settledUser();
  const steps = [loading("kit:plan"), loading("kit:review"), "<command-name>/git:commit</command-name>"];
  writeFiles(user.home, claudeLog("a", user.project, ...steps));
  const { runtime } = await setUp({ user, settings });

  const used = (await runtime.care.stats()).skills.flatMap(({ id, loads }) => (loads > 0 ? id : []));
  expect(used.sort()).toEqual(["git-commit", "kit:review", "plan"]);
  expect(await runtime.skills.show("kit:plan")).toMatchObject({ id: "plan" });
  await expect(runtime.changes.planRemove("plan")).rejects.toThrow("part of the plugin kit");
  expect(readFileSync(join(user.home, KIT, "skills/plan/SKILL.md"), "utf8")).toContain("Plans.");
});

test("a command, and a plugin's skill that goes by kit:review, can be verified", async () => {
  const user = settledUser();
  const evals = JSON.stringify({ evals: [{ prompt: "Go.", checks: [{ contains: "GOOD" }] }] });
  writeFiles(user.home, {
    [`${KIT}/skills/review/evals/evals.json`]: evals,
    ".claude/commands/git/evals/commit/evals.json": evals,
  });
  const script = ({ system, messages }) => {
    if (
      messages.length === 1 &&
      system.includes("- kit:review") &&
      !JSON.stringify(messages).includes("Commit with")
    )
      return calling(["skill", { name: "kit:review" }]);
    return "Done.";
  };
  const { runtime } = await setUp({ user, script, settings });

  for (const id of ["kit:review", "git-commit"])
    expect(await runtime.verifier.verify(id, { repeats: 1 })).toMatchObject({
      baseline: { loadRate: 0 },
      candidate: { loadRate: 1 },
    });
});
