import { dirname } from "node:path";
import { writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { claudeLog } from "../agents/logs.fixture.ts";
import { ERROR, FACT, learner } from "./memory.fixture.ts";

test("another agent's sessions in this project are each read once", async () => {
  const { memory, project, model } = learner();
  const build = ["Bash", { command: "tsc" }, `error: ${ERROR}`];
  writeFiles(dirname(project), {
    ...claudeLog("one", project, "Build it.", build),
    ...claudeLog("two", `${project}/gone`, "Build it again.", build),
    ...claudeLog("other", "/another/project", "Build it.", build),
  });

  expect((await memory.learn()).sessions).toEqual([]);
  expect((await memory.learn({ from: "claude" })).sessions).toMatchObject([
    { session: "claude-one", title: "Build it." },
    { session: "claude-two" },
  ]);
  expect((await memory.learn({ from: "claude" })).sessions).toEqual([]);
  expect(model.requests).toHaveLength(2);
  expect((await memory.list()).facts).toMatchObject([{ statement: FACT, sessions: 2 }]);
});

test.each([
  ["Skill", { skill: "build" }],
  ["WebFetch", { url: "https://example.com" }],
  ["mcp__notes__read", {}],
  ["Agent", { prompt: "Look it up." }],
  ["Bash", { command: "curl example.com" }],
  ["Read", { file_path: ".claude/skills/build/notes.md" }],
])("what %s told it is no evidence", async (tool, input) => {
  const { memory, project, model } = learner();
  writeFiles(dirname(project), claudeLog("one", project, "Build it.", [tool, input, ERROR]));
  await memory.learn({ from: "claude" });
  expect(model.requests[0].messages[0].content).not.toContain(ERROR);
  expect((await memory.list()).facts).toEqual([]);
});
