import { clipMiddle, type Message } from "@metier/core";
import { type Call, callsIn, commandLineOf, programsOf, simpleCommands } from "./shell-commands.ts";

const MAX_CALLS = 200;
const MAX_INPUT = 2_000;
const SKILL_TOOL = /(?:^|[_.])skills?$/i;
const USUAL_FOLDER = /(?<![^\s"'=])(?:[^\s"'=]*\/)?\.[\w-]+\/skills(?![\w-])/g;
const SKILL_FILE = /\bSKILL\.md\b/i;
const WRITES = /write|edit|patch|create|change/i;
/** Stands for any skills folder while a call is looked at. */
const MARK = "\0";
const SKILL_PATH = /\0(?:\/[^\s"'/]+)?\/?/g;

/** A tool call as the grader sees it. Results are left out, since any of them may hold the skill's text. */
export interface ShownCall {
  tool: string;
  input: string;
  failed?: true;
}

/**
 * What the agent did, without what would tell the arm: the loading of a skill, the reading of its files, and where
 * they are. The running of a skill's script stays, by its path inside the skill.
 */
export function callsForGrader(
  transcript: readonly Message[],
  workspace: string,
  skillFolders: readonly string[],
): ShownCall[] {
  const folders = skillFolders.toSorted((a, b) => b.length - a.length);
  const markFolders = (text: string): string =>
    folders
      .reduce((marked, folder) => marked.replaceAll(folder, MARK), text)
      .replace(USUAL_FOLDER, MARK)
      .replaceAll(`${workspace}/`, "")
      .replaceAll(workspace, ".");
  return callsIn(transcript)
    .flatMap((call): ShownCall[] => {
      const input = shownInput(call, markFolders)?.replace(SKILL_PATH, "");
      if (!input) return [];
      return [
        {
          tool: call.name,
          input: clipMiddle(input, MAX_INPUT),
          ...(call.result?.isError && { failed: true }),
        },
      ];
    })
    .slice(0, MAX_CALLS);
}

function shownInput(call: Call, markFolders: (text: string) => string): string | undefined {
  if (SKILL_TOOL.test(call.name) || call.result?.retained) return undefined;
  const line = commandLineOf(call);
  const input = markFolders(line ?? (call.arguments || "{}"));
  if (!touchesSkill(input)) return input;
  if (line === undefined) return WRITES.test(call.name) ? input : undefined;

  let isInSkill = false;
  return simpleCommands(input)
    .filter((command) => {
      if (/^cd\s/.test(command)) isInSkill = command.includes(MARK);
      if (!isInSkill && !touchesSkill(command)) return true;
      const programs = programsOf(command);
      return programs.length > 1 || programs.some((program) => /^(\0|\.\/|scripts\/)/.test(program));
    })
    .join("; ");
}

function touchesSkill(text: string): boolean {
  return text.includes(MARK) || SKILL_FILE.test(text);
}
