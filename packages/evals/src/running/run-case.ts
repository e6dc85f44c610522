import { clipMiddle, MetierError, messageOf, type TurnEnd, withoutReasoning } from "@metier/core";
import type { EvalCase } from "../cases/case.ts";
import { runCheck } from "../grading/checks.ts";
import { scoreOf } from "../grading/grade.ts";
import { backgroundOf, gradeAssertions, mostShown } from "../grading/grader.ts";
import { readOutput, watchOutputs } from "../grading/outputs.ts";
import { gradeSkillUse } from "../grading/skill-use.ts";
import { callsForGrader } from "../grading/tool-calls.ts";
import type { Agent, Harness, RunId, RunRecord } from "../run.ts";
import { metered } from "./meter.ts";
import { withTemporaryFolder } from "./temporary.ts";
import { promptOf, writeInputs } from "./workspace.ts";

const MAX_OUTPUTS = 40;
const KEPT_CHARACTERS = 20_000;

// The agent brought these on itself, so they count against its arm.
const AGENT_FAILURES = new Map([
  ["step-limit", "The agent reached the step cap."],
  ["context-overflow", "The agent overflowed the model's context."],
  ["output-limit", "The agent's reply hit the model's length limit."],
]);

/** Runs a case once in a fresh workspace, and grades it. Throws only when `signal` aborts. */
export async function runCase(
  harness: Harness & { onTokens?(tokens: number): void },
  evalCase: EvalCase,
  id: RunId,
  signal: AbortSignal,
): Promise<RunRecord> {
  const costs = { tokens: 0, graderTokens: 0, durationMs: 0 };
  const evidence = { loaded: false, grades: [], answer: "", files: [], transcript: [] };
  const run: RunRecord = { ...id, status: "error", ...costs, ...evidence };
  const model = metered(harness.model, (tokens) => {
    run.tokens += tokens;
  });
  const spend = (tokens: number, costUsd?: number): void => {
    run.tokens += tokens;
    if (costUsd !== undefined) run.costUsd = (run.costUsd ?? 0) + costUsd;
    harness.onTokens?.(tokens);
  };
  try {
    await withTemporaryFolder(async (workspace) => {
      const agent = await harness.start({ workspace, arm: id.arm, evalCase, model, spend, signal });
      try {
        await runAndGrade({ harness, evalCase, agent, workspace, signal }, run);
      } finally {
        await agent.close?.();
      }
    }, harness.folder);
  } catch (error) {
    signal.throwIfAborted();
    return { ...run, status: "error", problem: messageOf(error) };
  }
  return run;
}

interface RunInProgress {
  harness: Harness;
  evalCase: EvalCase;
  agent: Agent;
  workspace: string;
  signal: AbortSignal;
}

/** Fills in `run` as it goes, so that a run that errs keeps its transcript. */
async function runAndGrade(
  { harness, evalCase, agent, workspace, signal }: RunInProgress,
  run: RunRecord,
): Promise<void> {
  await writeInputs(workspace, evalCase.files);
  const changed = watchOutputs(workspace);
  const started = performance.now();
  const end = await runTurn(agent, promptOf(evalCase), signal);
  run.durationMs = Math.round(performance.now() - started);
  run.answer = withoutReasoning(end.answer);
  run.transcript = [...agent.transcript()];
  run.loaded = agent.loaded();
  if (end.reason === "error") {
    run.problem = AGENT_FAILURES.get(end.error.code);
    if (!run.problem) throw new MetierError(end.error.code, end.error.message);
    run.status = "failed";
    run.score = 0;
    return;
  }

  const files = await readOutputs(workspace, changed());
  const isGraded = evalCase.assertions.length > 0;
  const kept = Math.max(KEPT_CHARACTERS, isGraded ? mostShown(files) : 0);
  run.files = files.map((file) => ("text" in file ? { ...file, text: clipMiddle(file.text, kept) } : file));
  if (run.arm === "candidate" || harness.baselineHasSkill) run.grades.push(...gradeSkillUse(evalCase, run));
  const checked = { answer: run.answer, workspace, runCommand: agent.runCommand };
  for (const check of evalCase.checks) run.grades.push(await runCheck(check, checked, signal));

  if (isGraded) {
    run.expected = backgroundOf(evalCase);
    const grader = metered(harness.grader ?? harness.model, (tokens) => {
      run.graderTokens += tokens;
    });
    const toolCalls = callsForGrader(run.transcript, workspace, agent.skillFolders ?? []);
    run.grades.push(
      ...(await gradeAssertions(grader, evalCase, { answer: run.answer, toolCalls, files }, signal)),
    );
  }
  run.status = run.grades.every(({ passed }) => passed) ? "passed" : "failed";
  run.score = scoreOf(run.grades);
}

async function readOutputs(workspace: string, paths: readonly string[]): Promise<RunRecord["files"]> {
  const files: RunRecord["files"] = [];
  for (const path of paths.slice(0, 5 * MAX_OUTPUTS))
    files.push({
      path,
      ...(files.length < MAX_OUTPUTS ? await readOutput(workspace, path) : { problem: "is not shown" }),
    });
  return files;
}

async function runTurn(agent: Agent, prompt: string, signal: AbortSignal): Promise<TurnEnd> {
  let end: TurnEnd | undefined;
  for await (const event of agent.send(prompt, signal)) if (event.type === "end") end = event;
  if (!end || end.reason === "aborted")
    throw new MetierError("unfinished", "The agent stopped without an answer.");
  return end;
}
