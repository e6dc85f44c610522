import { posix } from "node:path";
import { clipMiddle, type Message } from "@metier/core";
import type { EvalCase } from "../cases/case.ts";
import type { Grade } from "./grade.ts";
import { callsIn, commandLineOf, programsOf, simpleCommands } from "./shell-commands.ts";

const NOT_STARTED = /no such file|can't open file|cannot find module|not found|permission denied/i;

/** Judges exactly whether a run loaded the skill and ran its scripts, as far as its case asks. */
export function gradeSkillUse(
  { load, scripts = [] }: Pick<EvalCase, "load" | "scripts">,
  { loaded, transcript }: { loaded: boolean; transcript: readonly Message[] },
): Grade[] {
  const grades = scripts.map((script): Grade => {
    const command = commandThatRan(script, transcript);
    const evidence = command ? `Ran: ${clipMiddle(command, 300)}` : "No command ran it.";
    return {
      criterion: `Runs ${script}`,
      by: "check",
      passed: command !== undefined,
      evidence,
      aboutSkill: true,
    };
  });
  if (!load) return grades;
  const loading: Grade = {
    criterion: load.sentence ?? (load.expected ? "Loads the skill" : "Leaves the skill unloaded"),
    by: "check",
    passed: loaded === load.expected,
    evidence: loaded ? "The skill was loaded." : "The skill was not loaded.",
    aboutSkill: true,
    ...(load.required && { required: true }),
  };
  return [loading, ...grades];
}

function commandThatRan(script: string, transcript: readonly Message[]): string | undefined {
  // Authors write the path from the skill or from their repository, and the agent from wherever it is.
  const name = posix.basename(
    script
      .trim()
      .split(/\s+/)
      .find((word) => /[./]/.test(word))
      ?.replaceAll("\\", "/") ?? script,
  );
  return callsIn(transcript)
    .filter(
      ({ result }) =>
        result && !result.content.split("\n").some((line) => line.includes(name) && NOT_STARTED.test(line)),
    )
    .flatMap((call) => simpleCommands(commandLineOf(call) ?? ""))
    .find((command) => programsOf(command).some((word) => posix.basename(word) === name));
}
