import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Conversation, defineTool, ModelError, runAgent } from "@metier/core";
import { scriptedModel } from "@metier/core/testing";
import { scratchFolder } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { reportOf } from "../decision/report.ts";
import { runExperiment } from "./experiment.ts";

const casesOf = (count, fields = {}) =>
  Array.from({ length: count }, (_, index) => ({
    id: `c${index}`,
    prompt: `Task ${index}`,
    assertions: [],
    checks: [{ contains: "good" }],
    files: [],
    workspace: "empty",
    modelWritten: false,
    ...fields,
  }));

/** The real loop, whose system prompt is the arm's name. */
function start({ arm, model, workspace }) {
  const conversation = new Conversation();
  const save = defineTool({
    name: "save",
    description: "Saves a file, and lists those that were there.",
    schema: z.object({}),
    run() {
      const before = readdirSync(workspace);
      writeFileSync(join(workspace, "out.md"), "made");
      return before.join();
    },
  });
  return {
    async *send(content, signal) {
      await conversation.append({ role: "user", content });
      yield* runAgent({
        model,
        conversation,
        signal,
        maxSteps: 3,
        prepare: () => ({ system: arm, tools: [save] }),
      });
    },
    transcript: () => conversation.transcript,
    loaded: () => arm === "candidate",
  };
}
const helped = ({ system }) => (system === "candidate" ? "good" : "bad");

describe("a paired experiment", () => {
  it("runs one arm alone if asked to", async () => {
    const options = { cases: casesOf(2), repeats: 2, model: scriptedModel(helped), start };
    const { runs, stopped } = await runExperiment({ ...options, only: "candidate" });
    expect(runs.map(({ arm }) => arm)).toEqual(Array(4).fill("candidate"));
    expect(stopped).toBeUndefined();
  });

  it("runs each case in both arms, under the limit, and reports the gain", async () => {
    let [active, most] = [0, 0];
    const counting = (setup) => {
      most = Math.max(most, ++active);
      return { ...start(setup), close: async () => void active-- };
    };
    const [cases, folder] = [casesOf(4), scratchFolder()];
    const { runs, tokens } = await runExperiment({
      cases,
      model: scriptedModel(helped),
      start: counting,
      concurrency: 2,
      folder,
    });
    const report = reportOf(cases, runs);
    expect(report).toMatchObject({
      recommendation: "promote",
      baseline: { passRate: 0, runs: 12 },
      candidate: { passRate: 1, loadRate: 1, runs: 12 },
      gain: { mean: 1, p: 1 / 16 },
    });
    expect(report.baseline.tokens + report.candidate.tokens).toBe(tokens);
    expect(most).toBeLessThanOrEqual(2);
    expect(readdirSync(folder)).toEqual([]);
  });

  it("starts each run afresh, and shows the grader the same of both arms", async () => {
    const files = [{ path: "in.csv", bytes: Buffer.from("1"), executable: false }];
    const model = scriptedModel(({ messages }) =>
      messages.length === 1 ? { calls: [["save", {}]] } : `Saw ${messages[2].content}`,
    );
    const grader = scriptedModel(() => '{"grades": [{"evidence": "made", "passed": true}]}');
    const { runs } = await runExperiment({
      cases: casesOf(1, { files, checks: [], assertions: ["Saved"] }),
      model,
      grader,
      start,
    });
    expect(model.requests[0].messages[0].content).toBe("Task 0\n\nFiles in the working folder: in.csv");
    expect(runs.map(({ status }) => status)).toEqual(Array(6).fill("passed"));
    expect(new Set(grader.requests.map((request) => JSON.stringify(request))).size).toBe(1);
    expect(JSON.parse(grader.requests[0].messages[0].content)).toEqual({
      task: "Task 0",
      toolCalls: [{ tool: "save", input: "{}" }],
      answer: "Saw in.csv",
      files: [{ path: "out.md", text: "made" }],
      assertions: { 1: "Saved" },
    });
  });

  it.for([
    ["the step cap", { calls: [["save", {}]] }],
    ["an overflow", new ModelError("context-overflow", "Too long.")],
  ])("fails a run on %s", async ([, reply]) => {
    const { runs, stopped } = await runExperiment({
      cases: casesOf(1),
      repeats: 1,
      model: scriptedModel(() => reply),
      start,
    });
    expect([stopped, ...runs.map(({ status }) => status)]).toEqual([undefined, "failed", "failed"]);
  });

  it("holds an endpoint's failure against neither arm", async () => {
    const cases = casesOf(4);
    const model = scriptedModel((_, index) =>
      index === 1 ? new ModelError("server-error", "Down.") : "good",
    );
    const { runs } = await runExperiment({ cases, model, start, concurrency: 1 });
    expect(reportOf(cases, runs).candidate).toMatchObject({ passRate: 1, errors: 1 });
  });

  it("stops early when the grader keeps failing", async () => {
    const cases = casesOf(5, { assertions: ["Nice"] });
    const models = { model: scriptedModel(() => "good"), grader: scriptedModel(() => "Hmm.") };
    const { runs, stopped } = await runExperiment({ cases, ...models, start, concurrency: 1 });
    expect([stopped, runs.length]).toEqual(["errors", 7]);
  });

  it("stops at the token ceiling", async () => {
    const { runs, tokens, stopped } = await runExperiment({
      cases: casesOf(9),
      model: scriptedModel(helped),
      start,
      concurrency: 1,
      maxTokens: 200,
    });
    expect(stopped).toBe("token-ceiling");
    expect(tokens - runs[0].tokens).toBeLessThanOrEqual(200);
  });

  it("goes on after an interruption, repeating nothing", async () => {
    const [cases, stop, model] = [casesOf(4), new AbortController(), scriptedModel(helped)];
    const onRun = ({ caseId }) => void (caseId === "c2" && stop.abort());
    const first = await runExperiment({ cases, model, start, concurrency: 1, signal: stop.signal, onRun });
    expect([first.stopped, first.runs.length]).toEqual(["aborted", 5]);
    const second = await runExperiment({ cases, model, start, earlier: first.runs });
    expect([second.stopped, second.runs.length, model.requests.length]).toEqual([undefined, 24, 24]);
  });
});

describe("an experiment in rounds", () => {
  const inRounds = (cases, script, options = {}) =>
    runExperiment({ cases, model: scriptedModel(script), start, stopEarly: true, ...options });

  it("stops once the answer is settled, and otherwise runs them all", async () => {
    const { runs } = await inRounds(casesOf(6), helped);
    expect([runs.length, reportOf(casesOf(6), runs, { maxRounds: 3 }).recommendation]).toEqual([
      12,
      "promote",
    ]);
    expect((await inRounds(casesOf(5), helped)).runs).toHaveLength(30);
  });

  it("goes on while a case has no result", async () => {
    const script = (request, index) =>
      index === 0 ? new ModelError("server-error", "Down.") : helped(request);
    expect((await inRounds(casesOf(8), script)).runs).toHaveLength(32);
  });

  it("takes only as many of a baseline's earlier runs as it has rounds", async () => {
    const first = await inRounds(casesOf(6), helped, { stopEarly: false });
    const model = scriptedModel(helped);
    const earlier = first.runs.filter(({ arm }) => arm === "baseline");
    const { runs } = await inRounds(casesOf(6), helped, { model, earlier });
    expect([runs.length, model.requests.length]).toEqual([12, 6]);
  });
});

describe("a run's score", () => {
  const report = async (fields, options = {}) => {
    const cases = casesOf(4, fields);
    const { runs } = await runExperiment({
      cases,
      model: scriptedModel(helped),
      start,
      repeats: 1,
      ...options,
    });
    return reportOf(cases, runs);
  };
  const checks = [{ contains: "good" }, { contains: "d" }, { contains: "never" }];

  it("is the share of its criteria that hold, and each has a row", async () => {
    const grader = scriptedModel(() => '{"grades": [{"evidence": "yes", "passed": true}]}');
    const { recommendation, baseline, candidate, criteria } = await report(
      { checks, assertions: ["Polite"] },
      { grader },
    );
    expect([recommendation, baseline.score, candidate.score, candidate.passRate]).toEqual([
      "promote",
      0.5,
      0.75,
      0,
    ]);
    expect(criteria.slice(0, 4).map(({ candidate, always }) => [candidate.passed, always])).toEqual([
      [1, undefined],
      [1, "met"],
      [0, "missed"],
      [1, "met"],
    ]);
  });

  it("is 0 when a required criterion fails", async () => {
    expect((await report({ checks: [...checks, { contains: "x", required: true }] })).candidate.score).toBe(
      0,
    );
    const grader = scriptedModel(() => '{"grades": [{"evidence": "no", "passed": false}]}');
    expect(
      (await report({ assertions: ["Safe"], requiredAssertions: ["Safe"] }, { grader })).candidate.score,
    ).toBe(0);
  });

  it("gains nothing from loading a skill that the baseline lacks", async () => {
    const fields = { checks: checks.slice(1), load: { expected: true } };
    expect(await report(fields)).toMatchObject({
      recommendation: "review",
      baseline: { score: 0.5 },
      gain: { mean: 0 },
    });
    expect((await report(fields, { baselineHasSkill: true })).recommendation).toBe("promote");
  });

  it("loses by loading a skill that must stay unloaded", async () => {
    expect(await report({ checks: [], load: { expected: false } })).toMatchObject({
      recommendation: "revert",
      baseline: { passRate: 1 },
      candidate: { passRate: 0, score: 0 },
    });
  });
});
