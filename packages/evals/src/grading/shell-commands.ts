import type { Message, ToolCall } from "@metier/core";
import { parse } from "jsonc-parser";

const INNER_SHELL = /(?:\S*\/)?(?:ba|z|da)?sh\s+-\w*c\s+["']?/g;
const SEPARATOR = /&&|\|\||\$\(|[;|&\n(`]/;
const LAUNCHER =
  /^(?:python[\d.]*|py|(?:ba|z|da)?sh|node|deno|bun|npx|tsx|ts-node|uvx?|poetry|pipx|conda|ruby|perl|php|rscript|go|java|dotnet|pwsh|powershell|source|\.|\$.*)$/i;
const PREFIX = /^(?:\w+=.*|-.*|\d+[smh]?|env|sudo|time|timeout|exec|nohup|nice|then|do|if|!|\{)$/;

/** A tool call with its result, if it got one. */
export interface Call extends ToolCall {
  /** The fields of its arguments; none if they are no JSON object. */
  fields: Record<string, unknown>;
  result?: Extract<Message, { role: "tool" }>;
}

/** The tool calls of a transcript, in order. */
export function callsIn(transcript: readonly Message[]): Call[] {
  return transcript.flatMap((message, index) =>
    (message.role === "assistant" ? message.toolCalls : []).map((call) => ({
      ...call,
      fields: { ...parse(call.arguments) },
      // Some servers number the calls of each reply afresh, so a result is the first after its call.
      result: transcript
        .slice(index)
        .filter((later) => later.role === "tool")
        .find(({ callId }) => callId === call.id),
    })),
  );
}

/** The command line of a shell call. Agents name that tool differently, and agree on its argument. */
export function commandLineOf({ fields }: Call): string | undefined {
  const command = fields.command ?? fields.cmd;
  return Array.isArray(command) ? command.join(" ") : typeof command === "string" ? command : undefined;
}

/** The simple commands of a command line. Quoting is ignored, which is near enough to tell running a file from reading it. */
export function simpleCommands(line: string): string[] {
  return line
    .replaceAll("\\\n", " ")
    .replace(INNER_SHELL, ";")
    .replace(/\d*>&\d/g, "")
    .split(SEPARATOR)
    .map((command) => command.trim())
    .filter(Boolean);
}

/** The words of a simple command that may name what it runs: the program, and an interpreter's arguments. */
export function programsOf(command: string): string[] {
  const words = command.replace(/["')]/g, "").split(/\s+/);
  const start = words.findIndex((word) => !PREFIX.test(word));
  const program = words[start];
  if (program === undefined) return [];
  return LAUNCHER.test(program.replace(/^.*\//, "")) ? words.slice(start) : [program];
}
