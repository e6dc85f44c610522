import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { claudeLog, codexLog, loading } from "../agents/logs.fixture.ts";
import { say, setUp } from "../runtime.fixture.ts";

const settings = { skills: { bundled: false } };
const home = {
  ".claude/skills/folder/SKILL.md": skillText("tides"),
  ".agents/skills/idle/SKILL.md": skillText("idle"),
};
const project = { ".agents/skills/deploy/SKILL.md": skillText("deploy") };
const unusedIn = async ({ care }) =>
  (await care.doctor()).diagnostics.flatMap(({ code, id }) => (code === "never-used" ? [id] : []));

test("loads are counted across agents, with the lines that could not be read", async () => {
  const { runtime, session, user } = await setUp({ home, project, settings });
  await say(session, "/tides");
  writeFiles(user.home, {
    ...claudeLog(
      "a",
      user.project,
      loading("folder"),
      loading("unheard-of"),
      "<command-name>/tides</command-name>",
    ),
    ...codexLog(
      "b",
      user.project,
      "cat ~/.claude/skills/folder/SKILL.md",
      "cat .agents/skills/deploy/SKILL.md",
    ),
  });
  appendFileSync(join(user.home, ".claude/projects/p/a.jsonl"), '{"type":"assist');

  expect(await runtime.care.stats()).toMatchObject({
    skills: [
      { id: "tides", loads: 4, byUser: 2, byModel: 2, byAgent: { metier: 1, claude: 2, codex: 1 } },
      { id: "deploy", loads: 1, unused: false },
      { id: "idle", loads: 0, unused: true },
    ],
    sources: [{ agent: "metier" }, { agent: "claude", sessions: 1, skippedLines: 1 }, { agent: "codex" }],
  });
  expect(await unusedIn(runtime)).toEqual(["idle"]);
});

test("nothing is called unused with no logs, nor once they are turned off", async () => {
  const { runtime, user } = await setUp({ home, project, settings });
  expect(await unusedIn(runtime)).toEqual([]);

  writeFiles(user.home, claudeLog("a", user.project, loading("tides")));
  expect(await unusedIn(runtime)).toEqual(["deploy", "idle"]);

  await runtime.config.set("agentLogs", false);
  expect(await unusedIn(runtime)).toEqual([]);
  expect((await runtime.care.stats("tides")).skills[0].loads).toBe(0);
});

test("another project's sessions say nothing about this project's skills", async () => {
  const { runtime, user } = await setUp({ home, project, settings });
  writeFiles(user.home, claudeLog("a", scratchFolder(), loading("deploy"), loading("tides")));
  expect((await runtime.care.stats("deploy")).skills).toMatchObject([{ loads: 0, unused: false }]);
  expect(await unusedIn(runtime)).toEqual(["idle"]);
});
