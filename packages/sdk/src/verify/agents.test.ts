import { skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { scriptedClaude } from "../agents/agent.fixture.ts";
import { claudeLog, loading } from "../agents/logs.fixture.ts";
import { FOLDER, setUpVerifier, skillFiles } from "./verify.fixture.ts";

const claude = { agent: "claude", unsandboxed: true };
const setUp = (options = {}) => setUpVerifier({ env: scriptedClaude(), ...options });
const queries = {
  [`${FOLDER}/evals/eval_queries.json`]: '[{"query": "Take notes", "should_trigger": true}]',
};

test("a verdict on another agent names it, counts what it spent, and is not taken for Metier's", async () => {
  const { verifier, model } = await setUp();

  expect(await verifier.verify("notes", claude)).toMatchObject({
    recommendation: "promote",
    agent: "claude",
    agentVersion: "9.8.7",
    model: "claude:default",
    baseline: { loadRate: 0, tokens: 400 },
    candidate: { loadRate: 1, tokens: 400, costUsd: 2 },
  });
  expect(model.requests).toEqual([]);
  const again = await verifier.verify("notes", claude);
  expect(again).toMatchObject({ stored: true });
  expect(await verifier.report([again], "markdown")).toContain("claude 9.8.7 with");
  expect(await verifier.verify("notes")).toMatchObject({ stored: false, agent: "metier" });
});

test("its baseline is not the copy in the user's own folders, though that differs", async () => {
  const { verifier } = await setUp({ home: skillFiles("Say GOOD. Mine.", "[]", ".claude/skills/notes") });

  expect(await verifier.verify("notes", claude)).toMatchObject({
    recommendation: "promote",
    against: { kind: "absence" },
    baseline: { loadRate: 0 },
  });
});

test("the commands that it suggests stay on that agent", async () => {
  const project = { ...skillFiles(), ".metier/skills/bare/SKILL.md": skillText("bare") };
  const { verifier } = await setUp({ project });
  const lastReason = async (id, options) => (await verifier.verify(id, options)).reasons.at(-1);

  expect(await lastReason("bare", claude)).toMatch(/draft-evals bare --agent claude$/);
  expect(await lastReason("bare")).toMatch(/draft-evals bare$/);
  expect(await lastReason("notes", { ...claude, model: "deaf", repeats: 1 })).toMatch(
    /improve notes --agent claude --triggers$/,
  );
  await expect(verifier.improve("notes", claude)).rejects.toThrow(/draft-evals notes --agent claude$/);
});

test("several agents and models share one ceiling, and one's failure does not stop the next", async () => {
  const { verifier } = await setUp();
  const choices = ["limited", "deaf", "good"].map((model) => ({ agent: "claude", model }));
  const options = { id: "notes", unsandboxed: true, concurrency: 1, maxTokens: 1200 };

  expect((await verifier.verifyAcross(choices, options)).results).toMatchObject([
    {
      model: "claude:limited",
      error: { code: "too-many-errors", message: expect.stringContaining("Wait for it") },
    },
    { model: "claude:deaf", recommendation: "review", coverageWarning: true },
    { model: "claude:good", error: { code: "token-ceiling" } },
  ]);
  await expect(verifier.verifyAcross([{}, { agent: "cursor" }], options)).rejects.toThrow("Choose from");
});

test("trigger queries run on each agent", async () => {
  const { verifier } = await setUp({ project: { ...skillFiles(), ...queries } });
  const choices = [claude, { ...claude, model: "deaf" }];
  expect((await verifier.triggersAcross(choices, { id: "notes" })).results).toMatchObject([
    { agent: "claude", agentVersion: "9.8.7", recall: 1 },
    { recall: 0, tokens: 100 },
  ]);
});

test("a project's own agent needs trust, and one that prints only its answer cannot try triggers", async () => {
  const command = ["sh", "-c", "cat skills/notes/SKILL.md || true"];
  const config = JSON.stringify({ verify: { agents: { reader: { command, skills: "skills" } } } });
  const { verifier, runtime } = await setUp({
    project: { ...skillFiles(), ...queries, ".metier/config.yaml": config },
  });
  const reader = { agent: "reader", unsandboxed: true };
  await expect(verifier.verify("notes", reader)).rejects.toThrow('no agent "reader"');

  await runtime.config.trust((await runtime.config.show()).trust.digest);

  expect(await verifier.verify("notes", reader)).toMatchObject({
    recommendation: "promote",
    baseline: { loadRate: 0 },
    warnings: expect.arrayContaining([expect.stringContaining("taken as loaded")]),
  });
  await expect(verifier.triggers("notes", reader)).rejects.toThrow("prints only its answer");
});

test("cases are drafted from the requests that loaded the skill, with secrets masked", async () => {
  const script = () =>
    JSON.stringify({ evals: [{ prompt: "Note the tide", checks: [{ contains: "tide" }] }] });
  const { verifier, user, model } = await setUp({ script });
  await expect(verifier.draft("notes", { from: "claude" })).rejects.toThrow("Leave out --from");
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const steps = ["Something private", loading("other"), `Note my token ${secret}`, loading("notes")];
  writeFiles(user.home, claudeLog("a", user.project, ...steps));

  expect((await verifier.draft("notes", { from: "claude" })).cases).toMatchObject([
    { prompt: "Note the tide" },
  ]);

  const { requests } = JSON.parse(model.requests[0].messages[0].content);
  expect(requests).toEqual([expect.stringMatching(/^Note my token (?!.*a1B2a1B2)/)]);
  expect((await verifier.draft("notes", { agent: "claude" })).cases).toMatchObject([
    { prompt: "Drafted by the agent" },
  ]);
});
