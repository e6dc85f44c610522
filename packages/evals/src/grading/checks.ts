import { runInNewContext } from "node:vm";
import { clipMiddle, MetierError } from "@metier/core";
import type { Check } from "../cases/case.ts";
import type { Grade, RunCommand } from "./grade.ts";
import { readOutput } from "./outputs.ts";

const PATTERN_TIMEOUT_MS = 2_000;
const AROUND = 40;
const NOT_FOUND = 127;
const RUNS_OWN_FILE = /(?:^|[;&|])\s*\.\//;

type TextCheck = Exclude<Check, { command: string }>;

/** What a finished run left to be checked. */
export interface Checked {
  answer: string;
  workspace: string;
  runCommand?: RunCommand;
}

/** Grades one exact check. Throws if it could not be tried, which is no fault of the run. */
export async function runCheck(check: Check, run: Checked, signal: AbortSignal): Promise<Grade> {
  const grade =
    "command" in check ? await commandGrade(check.command, run, signal) : await textGrade(check, run);
  return check.required ? { ...grade, required: true } : grade;
}

async function textGrade(check: TextCheck, run: Checked): Promise<Grade> {
  const subject = check.file ?? "The answer";
  const grade = { criterion: `${subject} ${demandOf(check)}`, by: "check" as const };
  const output = check.file ? await readOutput(run.workspace, check.file) : { text: run.answer };
  if ("problem" in output) return { ...grade, passed: false, evidence: `${subject} ${output.problem}.` };

  const text = normalized(output.text).trim();
  const index =
    "matches" in check
      ? search(text, check.matches, check.flags)
      : text.indexOf(normalized("contains" in check ? check.contains : check.notContains));
  const evidence =
    index < 0 ? "Not found." : `Found: ${text.slice(Math.max(0, index - AROUND), index + 3 * AROUND)}`;
  const isForbidden = "notContains" in check || ("matches" in check && check.negated);
  return { ...grade, passed: isForbidden ? index < 0 : index >= 0, evidence };
}

function demandOf(check: TextCheck): string {
  if ("contains" in check) return `contains ${JSON.stringify(check.contains)}`;
  if ("notContains" in check) return `does not contain ${JSON.stringify(check.notContains)}`;
  return `${check.negated ? "does not match" : "matches"} /${check.matches}/${check.flags ?? ""}`;
}

function normalized(text: string): string {
  return text.normalize().replaceAll("\r\n", "\n");
}

// A pattern can backtrack for ever, and only a script's time limit can stop it.
function search(text: string, source: string, flags?: string): number {
  const pattern = new RegExp(source.normalize(), flags);
  try {
    return runInNewContext("text.search(pattern)", { text, pattern }, { timeout: PATTERN_TIMEOUT_MS });
  } catch (cause) {
    throw new MetierError("slow-pattern", `The pattern ${pattern} took too long. Simplify it.`, { cause });
  }
}

async function commandGrade(command: string, { runCommand }: Checked, signal: AbortSignal): Promise<Grade> {
  if (!runCommand) throw new MetierError("no-shell", `There is no shell in which to run \`${command}\`.`);
  const { output, exitCode, timedOut } = await runCommand(command, signal);
  signal.throwIfAborted();
  // A missing `./build.sh` is one that the agent did not write.
  if (exitCode === NOT_FOUND && !RUNS_OWN_FILE.test(command))
    throw new MetierError(
      "no-program",
      `The check \`${command}\` needs a program that a run cannot find. Install it, or mend the check.\n${clipMiddle(output, 300)}`.trim(),
    );
  return {
    criterion: `\`${command}\` succeeds`,
    by: "check",
    passed: exitCode === 0 && !timedOut,
    evidence: `${timedOut ? "Timed out." : `Exit ${exitCode}.`}\n${clipMiddle(output, 2_000)}`.trim(),
  };
}
