import { defineTool, type Tool, type ToolResult } from "@metier/core";
import * as z from "zod";
import type { JobReport, WorkspaceShell } from "../shell-types.ts";

/** `bash_job`, which reads or stops what `bash` keeps running. It is of no use until `shell.jobs()` has one. */
export function jobTool(shell: WorkspaceShell): Tool {
  return defineTool({
    name: "bash_job",
    description: "Read a background job's new output, or stop it.",
    schema: z.object({ id: z.int(), stop: z.boolean().optional() }),
    plan: ({ id, stop = false }, { signal }) => ({
      preview: { summary: `${stop ? "Stop" : "Read"} job ${id}` },
      run: async () => reportOf(await shell.readJob(id, { signal, stop })),
    }),
  });
}

/** What the model reads of a job. */
export function reportOf({ id, output, state }: JobReport): ToolResult {
  const ending =
    state === "running"
      ? "is running. Read its output or stop it with bash_job"
      : state === "stopped"
        ? "was stopped"
        : `ended with exit code ${state.exitCode}`;
  const content = `${output.trimEnd() || "[No new output.]"}\n[Job ${id} ${ending}.]`;
  return typeof state === "object" && state.exitCode !== 0 ? { content, isError: true } : { content };
}
