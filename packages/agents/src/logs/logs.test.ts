import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLogs, readSession } from "./logs.ts";

const CLAUDE = ".claude/projects/-work/one.jsonl";
const CODEX = ".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-abc.jsonl";
const timestamp = "2026-01-02T03:04:05.000Z";
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const claude = (type, content, rest) => ({ type, cwd: "/work", timestamp, message: { content }, ...rest });
const load = (skill, uuid) =>
  claude("assistant", [{ type: "tool_use", id: "t", name: "Skill", input: { skill } }], { uuid });
const item = (payload) => ({ type: "response_item", timestamp, payload });
const said = (role, text) => item({ type: "message", role, content: [{ text }] });
const namesIn = ({ logs }) => logs.flatMap(({ loads }) => loads.map(({ name }) => name));

const FILES = {
  [CLAUDE]: lines(
    claude("user", "When is high tide?"),
    load("tides"),
    claude("user", [{ type: "tool_result", tool_use_id: "t", content: "Launching skill: tides" }]),
    claude("user", [{ type: "text", text: "Base directory for this skill: /s/tides" }], { isMeta: true }),
    claude("assistant", [{ type: "text", text: "At six." }]),
    claude("user", "<local-command-stdout>Always use tabs.</local-command-stdout>"),
    claude(
      "user",
      "<command-message>waves</command-message>\n<command-name>/waves</command-name>\n<command-args>now</command-args>",
    ),
    { type: "api-request-blob", message: load("tides").message },
  ),
  [CODEX]: lines(
    { type: "session_meta", timestamp, payload: { cwd: "/work" } },
    said("developer", "cat /s/listed/SKILL.md"),
    said("user", "<environment_context>/work</environment_context>"),
    said("user", "When is high tide?"),
    item({
      type: "function_call",
      name: "shell",
      call_id: "1",
      arguments: '{"command":["cat","SKILL.md"],"workdir":"/s/tides"}',
    }),
    item({ type: "function_call_output", call_id: "1", output: "Body." }),
    said("assistant", "At six."),
    said("user", "$waves now"),
    said("user", "<skill>\n<name>waves</name>\n<path>/s/waves/SKILL.md</path>\nBody.</skill>"),
  ),
};

function userWith(files) {
  const home = scratchFolder(files);
  return { home, env: {}, cache: join(home, "cache") };
}

test("both agents' logs give their sessions and loads", async () => {
  const { logs } = await readLogs(userWith(FILES));
  const session = {
    cwd: "/work",
    startedAt: timestamp,
    skippedLines: 0,
    loads: [{ name: "tides" }, { name: "waves" }],
  };
  expect(logs).toMatchObject([
    { agent: "claude", id: "one", ...session },
    { agent: "codex", id: "abc", ...session },
  ]);
});

test.each(["claude", "codex"])("a session of %s has only what the user typed as theirs", async (agent) => {
  const { logs } = await readLogs({ ...userWith(FILES), agents: [agent] });
  const { entries, loads } = await readSession(logs[0]);
  expect(entries.map(({ message }) => message.role)).toEqual([
    "user",
    "assistant",
    "tool",
    "assistant",
    "user",
  ]);
  expect(loads).toMatchObject([
    { name: "tides", request: "When is high tide?" },
    { name: "waves", request: expect.stringMatching(/^.waves now$/) },
  ]);
});

test("lines that are unknown, damaged, huge or cut short are skipped and counted", async () => {
  const huge = lines(claude("user", "x".repeat(17_000_000)));
  const text = `${lines({ type: "new" }, null, [])}{"type\n\n${huge}${lines(load("tides"))}{"type":"assi`;
  const { logs } = await readLogs(userWith({ [CLAUDE]: text }));
  expect(logs).toMatchObject([{ skippedLines: 6, loads: [{ name: "tides" }] }]);
});

test("a second pass reads only what is new, and a rewritten log from its start", async () => {
  const user = userWith(FILES);
  await readLogs(user);
  expect((await readLogs(user)).bytesRead).toBe(0);

  appendFileSync(join(user.home, CLAUDE), lines(load("more")));
  expect((await readLogs(user)).bytesRead).toBe(lines(load("more")).length);

  writeFileSync(join(user.home, CLAUDE), lines(...Array(30).fill(load("anew"))));
  expect(namesIn(await readLogs({ ...user, agents: ["claude"] }))).toEqual(Array(30).fill("anew"));
  expect(readFileSync(join(user.cache, "codex-logs.json"), "utf8")).not.toContain("high tide");

  writeFileSync(join(user.cache, "codex-logs.json"), "{");
  expect(namesIn(await readLogs({ ...user, agents: ["codex"] }))).toEqual(["tides", "waves"]);
});

test("a log gives the same loads wherever its writer was when it was first read", async () => {
  const whole = Buffer.from(lines(load("é"), load("技"), load("c")));
  const user = userWith({ [CLAUDE]: "" });
  const property = fc.asyncProperty(fc.nat(whole.length), async (cut) => {
    writeFileSync(join(user.home, CLAUDE), whole.subarray(0, cut));
    await readLogs(user);
    appendFileSync(join(user.home, CLAUDE), whole.subarray(cut));
    const found = await readLogs(user);
    expect([namesIn(found), found.logs[0].skippedLines]).toEqual([["é", "技", "c"], 0]);
  });
  await fc.assert(property, { numRuns: 30 });
});

test("a fork does not count its parent's loads again, and the agents' own variables move the logs", async () => {
  const first = load("tides", randomUUID());
  const folder = scratchFolder({
    "projects/p/parent.jsonl": lines(first),
    "projects/p/fork.jsonl": lines(first, load("waves", randomUUID())),
  });
  utimesSync(join(folder, "projects/p/parent.jsonl"), 1, 1);
  const found = await readLogs({
    home: scratchFolder(FILES),
    env: { CLAUDE_CONFIG_DIR: folder, CODEX_HOME: folder },
  });
  expect(namesIn(found)).toEqual(["tides", "waves"]);
  expect(found.logs.map(({ origin }) => origin)).toEqual(["parent", "parent"]);
});
