import { isUtf8 } from "node:buffer";
import { clipMiddle } from "@metier/core";
import type { EvalCase, RunRecord, RunResult } from "@metier/evals";

const MOST = { text: 1_500, detail: 400, calls: 12, files: 3 };

/** Of each case that has a graded run, the one with the lowest score. The lowest of all comes first. */
export function worstRuns<Run extends RunResult>(
  cases: readonly EvalCase[],
  runs: readonly Run[],
): { evalCase: EvalCase; run: Run }[] {
  const scoreOf = ({ score, status }: Run): number => score ?? Number(status === "passed");
  const graded = runs.filter(({ status }) => status !== "error").sort((a, b) => scoreOf(a) - scoreOf(b));
  return cases
    .flatMap((evalCase) => {
      const run = graded.find(({ caseId }) => caseId === evalCase.id);
      return run ? { evalCase, run } : [];
    })
    .sort((a, b) => scoreOf(a.run) - scoreOf(b.run));
}

/** One run, cut down to what a model needs to see why it went as it did. Tools' results are left out. */
export function describeRun(evalCase: EvalCase, run: RunRecord): object {
  const { prompt, files, expectedOutput, checks, assertions } = evalCase;
  const calls = run.transcript.flatMap((message) => (message.role === "assistant" ? message.toolCalls : []));
  const inputs = files.map(({ path, bytes }) => ({
    path,
    text: isUtf8(bytes) ? Buffer.from(bytes).toString() : "",
  }));
  const unmet = run.grades.filter(({ passed }) => !passed);
  return {
    prompt: clipMiddle(prompt, MOST.text),
    inputs: firstOf(inputs, MOST.files, describeFile),
    loadedTheSkill: run.loaded,
    toolCalls: firstOf(calls, MOST.calls, (call) =>
      clipMiddle(`${call.name} ${call.arguments}`, MOST.detail),
    ),
    answer: clipMiddle(run.answer, MOST.text),
    outputs: firstOf(run.files, MOST.files, describeFile),
    problem: run.problem,
    // A run that was cut short has no grades to show what was wanted.
    ungraded: run.problem ? [...checks, ...assertions] : undefined,
    expected: run.status === "failed" && expectedOutput ? clipMiddle(expectedOutput, MOST.text) : undefined,
    unmet: firstOf(unmet, Infinity, ({ criterion, evidence }) => ({
      criterion,
      evidence: clipMiddle(evidence, MOST.detail),
    })),
  };
}

/** As many of these as take up `room` characters as JSON, and at least one. */
export function fitting(runs: readonly object[], room: number): object[] {
  return runs.filter((_, index) => index === 0 || JSON.stringify(runs.slice(0, index + 1)).length <= room);
}

function describeFile(file: { path: string; text?: string }): object {
  return { path: file.path, text: clipMiddle(file.text ?? "", MOST.text) };
}

/** Undefined for an empty list, which JSON then leaves out. */
function firstOf<Item, Shown>(
  items: readonly Item[],
  most: number,
  show: (item: Item) => Shown,
): Shown[] | undefined {
  return items.length > 0 ? items.slice(0, most).map(show) : undefined;
}
