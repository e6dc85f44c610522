import { defineTool, type Preview, type Tool, type ToolResult, toolError } from "@metier/core";
import * as z from "zod";
import { clipEnd } from "../files/text.ts";
import { type CommandResult, DEFAULT_SECONDS, type Shell, type WorkspaceShell } from "../shell-types.ts";
import { reportOf } from "./job-tool.ts";

const MAX_SECONDS = 3_600;
const FORKED = "[What was started with & ended with this command. Set background to keep it running.]";

/** The `bash` tool over a shell. With one that `createShell` did not make, no command is taken apart or kept running. */
export function bashTool(shell: Shell | WorkspaceShell): Tool {
  const own = "inspect" in shell ? shell : undefined;
  return defineTool({
    name: "bash",
    description:
      "Run a command in a fresh shell in the working folder. A sandbox lets it write only to the workspace and $TMPDIR.",
    schema: z.object({
      command: z.string(),
      timeout: z.number().positive().optional().describe(`Seconds, default ${DEFAULT_SECONDS}`),
      background: z.boolean().optional().describe("Keep it running, as for a server"),
      network: z.boolean().optional().describe("Ask for the network, which is off"),
      outside_sandbox: z
        .boolean()
        .optional()
        .describe("Ask to run unconfined, only after the sandbox blocked it"),
    }),
    async plan(input, { signal }) {
      const { command, background = false, network = false, outside_sandbox: outside = false } = input;
      if (!command.trim()) return toolError("The command is empty.");
      if (background && !own) return toolError("This shell cannot keep a command running.");
      const sandboxed = await shell.isSandboxed();
      const { parts, deniedPath, forks, ...nested } = (await own?.inspect(command)) ?? { opaque: true };
      if (deniedPath && (outside || !sandboxed))
        return toolError(
          `${deniedPath} is denied by a rule in approval.deny, and no sandbox would keep it closed.`,
        );
      const asksNetwork = network && !shell.hasNetwork;
      const mayLook = sandboxed && !outside && !asksNetwork && !background;
      const readOnly = mayLook && (parts?.every((part) => part.readOnly) ?? false);
      const seconds = Math.min(input.timeout ?? DEFAULT_SECONDS, MAX_SECONDS);
      return {
        ...nested,
        riskLevel: "DESTRUCTIVE",
        ruleVerdict: outside ? "HIGH_RISK" : readOnly ? "LOW_RISK" : "UNKNOWN",
        preview: previewOf(command, background, warningFor(sandboxed, outside, asksNetwork)),
        command,
        parts: parts?.map((part) => ({ ...part, readOnly: mayLook && part.readOnly })),
        readOnly,
        needs: asksNetwork ? ["network"] : [],
        manualOnly: !sandboxed,
        async run() {
          const options = { signal, network, outside };
          if (background && own) return reportOf(await own.start(command, options));
          const result = await shell.run(command, { ...options, timeoutMs: seconds * 1000, readOnly });
          return resultOf(result, seconds, Boolean(forks) && !/\b(?:wait|p?kill)\b/.test(command));
        },
      };
    },
  });
}

function warningFor(sandboxed: boolean, outside: boolean, network: boolean): string | undefined {
  if (outside) return "Runs outside the sandbox, with all of your files, credentials and network.";
  if (!sandboxed) return "There is no sandbox here: it runs with all of your files and network.";
  return network ? "Runs with network access." : undefined;
}

function previewOf(command: string, background: boolean, warning: string | undefined): Preview {
  const blocks: Preview["blocks"] = [{ kind: "command", text: command }];
  if (background)
    blocks.push({ kind: "text", text: "Keeps running until it is stopped or the session ends." });
  if (warning) blocks.push({ kind: "warning", text: warning });
  const start = clipEnd(command.trim().replace(/\s+/g, " "), 100);
  return { summary: `${background ? "Start" : "Run"} ${start}`, blocks };
}

function resultOf(
  { output, exitCode, timedOut }: CommandResult,
  seconds: number,
  forked: boolean,
): ToolResult {
  const text = [output.trimEnd(), forked && FORKED].filter(Boolean).join("\n");
  if (exitCode === 0 && !timedOut) return { content: text || "[No output.]" };
  const ending = timedOut
    ? `Stopped after ${seconds} s. If it needs longer, raise timeout.`
    : `Exit code ${exitCode}.`;
  return toolError(`${text}${text && "\n"}[${ending}]`);
}
