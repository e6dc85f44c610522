import { delimiter, dirname, isAbsolute } from "node:path";
import { clipEnd } from "../files/text.ts";
import { findBackend } from "../sandbox/find-backend.ts";
import { createShell } from "../shell/create-shell.ts";
import type { CommandResult, SandboxCheck, WorkspaceShell } from "../shell-types.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import { JOB_PROBE, WORK_PROBES, wallProbes } from "./probes.ts";
import { createStage, type Stage } from "./stage.ts";

const TIMEOUT_MS = 30_000;

/** Runs every probe in the sandbox that `searchPath` gives. */
export async function runProbes(
  searchPath: string | undefined,
  root: string,
  signal: AbortSignal,
): Promise<SandboxCheck[]> {
  const trusted = (searchPath ?? "/usr/bin:/bin")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isWithin(realPath(folder), realPath(root)));
  const backend = await findBackend(searchPath, realPath(root));
  if ("problem" in backend) return [{ name: "there is no sandbox", status: "fail", detail: backend.problem }];
  const stage = await createStage();
  const PATH = [...trusted, dirname(process.execPath)].join(delimiter);
  const env = { PATH, HOME: stage.workspace.home, NODE: process.execPath };
  const shell = createShell(stage.workspace, { env, secretNames: [] });
  try {
    return await probe(shell, stage, signal);
  } finally {
    await shell.close();
    stage.close();
  }
}

/** Judges `shell`. A wall counts as holding only if the same command gets past it outside the sandbox. */
export async function probe(
  shell: WorkspaceShell,
  stage: Stage,
  signal: AbortSignal,
): Promise<SandboxCheck[]> {
  const run = (command: string, outside = false) =>
    shell.run(command, { signal, outside, timeoutMs: TIMEOUT_MS });
  const basic = await run('touch a && "$NODE" -e 0');
  const checks = [judge("commands run, and write to the workspace", basic, "fail")];
  if (basic.exitCode !== 0) return checks;
  for (const [name, command] of Object.entries(wallProbes(stage))) {
    if ((await run(command)).exitCode === 0) {
      checks.push({ name, status: "fail", detail: "A sandboxed command got past this wall." });
      continue;
    }
    const control = await run(command, true);
    checks.push(
      judge(name, control, "warn", "This could not be tried, since it fails outside the sandbox too. "),
    );
  }
  for (const [name, command] of Object.entries(WORK_PROBES))
    checks.push(judge(name, await run(command), "warn"));
  await shell.start(JOB_PROBE.job, { signal });
  return [
    ...checks,
    judge("a command reaches a background job's port", await run(JOB_PROBE.command), "warn"),
  ];
}

function judge(
  name: string,
  { exitCode, output }: CommandResult,
  otherwise: "warn" | "fail",
  lead = "",
): SandboxCheck {
  if (exitCode === 0) return { name, status: "ok" };
  const said = output.split("\n").filter((line) => /^\w*Error\b|^\[Sandbox/.test(line));
  const detail = lead + clipEnd(said.join("\n") || output.trim() || `Exit code ${exitCode}.`, 400);
  return { name, status: otherwise, detail };
}
