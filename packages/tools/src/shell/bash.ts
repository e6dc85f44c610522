import { defineTool, type Preview, type Tool, type ToolResult, toolError } from "@metier/core";
import * as z from "zod";
import { clipEnd } from "../files/text.ts";
import { isReadOnlyCommand } from "../sandbox/read-only-command.ts";
import { type CommandResult, DEFAULT_SECONDS, type Shell } from "../shell-types.ts";

const MAX_SECONDS = 3_600;

/** The `bash` tool over a shell. */
export function bashTool(shell: Shell): Tool {
  return defineTool({
    name: "bash",
    description:
      "Run a command in a fresh shell in the working folder. A sandbox lets it write only to the workspace and $TMPDIR. Background jobs end with it.",
    schema: z.object({
      command: z.string(),
      timeout: z.number().positive().optional().describe(`Seconds, default ${DEFAULT_SECONDS}`),
      network: z.boolean().optional().describe("Ask for the network, which is off"),
      outside_sandbox: z
        .boolean()
        .optional()
        .describe("Ask to run unconfined, only after the sandbox blocked it"),
    }),
    async plan(
      { command, timeout = DEFAULT_SECONDS, network = false, outside_sandbox: outside = false },
      { signal },
    ) {
      if (!command.trim()) return toolError("The command is empty.");
      const sandboxed = await shell.isSandboxed();
      const asksNetwork = network && !shell.hasNetwork;
      const seconds = Math.min(timeout, MAX_SECONDS);
      const isHarmless = sandboxed && !asksNetwork && isReadOnlyCommand(command);
      return {
        riskLevel: "DESTRUCTIVE",
        ruleVerdict: outside ? "HIGH_RISK" : isHarmless ? "LOW_RISK" : "UNKNOWN",
        preview: previewOf(command, warningFor(sandboxed, outside, asksNetwork)),
        command,
        needs: asksNetwork ? ["network"] : [],
        manualOnly: !sandboxed,
        run: async () =>
          resultOf(
            await shell.run(command, { signal, timeoutMs: seconds * 1000, network, outside }),
            seconds,
          ),
      };
    },
  });
}

function warningFor(sandboxed: boolean, outside: boolean, network: boolean): string | undefined {
  if (outside) return "Runs outside the sandbox, with all of your files, credentials and network.";
  if (!sandboxed) return "There is no sandbox here: it runs with all of your files and network.";
  return network ? "Runs with network access." : undefined;
}

function previewOf(command: string, warning: string | undefined): Preview {
  const blocks: Preview["blocks"] = [{ kind: "command", text: command }];
  if (warning) blocks.push({ kind: "warning", text: warning });
  return { summary: `Run ${clipEnd(command.trim().replace(/\s+/g, " "), 100)}`, blocks };
}

function resultOf({ output, exitCode, timedOut }: CommandResult, seconds: number): ToolResult {
  const text = output.trimEnd();
  if (exitCode === 0 && !timedOut) return { content: text || "[No output.]" };
  const ending = timedOut
    ? `Stopped after ${seconds} s. If it needs longer, raise timeout.`
    : `Exit code ${exitCode}.`;
  return toolError(`${text}${text && "\n"}[${ending}]`);
}
