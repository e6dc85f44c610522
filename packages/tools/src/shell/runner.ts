import { MetierError } from "@metier/core";
import { explainDenials, explainWithheld } from "../sandbox/explain.ts";
import { findBackend } from "../sandbox/find-backend.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { DEFAULT_SECONDS, type Environment, type Shell, type ShellOptions } from "../shell-types.ts";
import { entryAt, realPath } from "../workspace/paths.ts";
import { findProgram } from "../workspace/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { environments } from "./environment.ts";
import { runProcess } from "./process.ts";

// Linux takes no single argument over 128 KiB.
const MAX_COMMAND_BYTES = 120_000;

/** A shell that has found bash and, if there is one, a sandbox. */
export interface Runner extends Pick<Shell, "run" | "close"> {
  isSandboxed: boolean;
}

/** Finds bash and a sandbox, and warns if there is no sandbox. */
export async function startRunner(workspace: Workspace, options: ShellOptions): Promise<Runner> {
  const root = realPath(workspace.root);
  const bash = findProgram("bash", options.env.PATH, root) ?? "/bin/bash";
  const { inside, outside, withheld } = environments(options);
  const backend = await findBackend(options.env.PATH, root);
  const sandbox = "problem" in backend ? undefined : new Sandbox(backend, workspace, options);
  if ("problem" in backend)
    options.warn?.(`Commands run without a sandbox, and auto mode approves none. ${backend.problem}`);

  return {
    isSandboxed: sandbox !== undefined,
    close: async () => sandbox?.close(),
    async run(command, { signal, timeoutMs = DEFAULT_SECONDS * 1000, ...asked }) {
      checkRunnable(command, bash, workspace.cwd);
      const launch = (prefix: string[], env: Environment) =>
        runProcess({
          bash,
          argv: [...prefix, bash, "-c", command],
          cwd: workspace.cwd,
          env,
          signal,
          timeoutMs,
        });
      if (asked.outside) return launch([], outside);
      const network = Boolean(asked.network || options.sandbox?.network);
      const { result, undone } = sandbox
        ? await sandbox.confine(network, (prefix, env) => launch(prefix, { ...inside, ...env }))
        : { result: await launch([], inside), undone: [] };
      const notes = [
        ...(sandbox ? explainDenials(command, result, { network, undone }) : []),
        ...explainWithheld(command, result, withheld),
      ];
      if (notes.length === 0) return result;
      return { ...result, output: [result.output.trimEnd(), ...notes].filter(Boolean).join("\n") };
    },
  };
}

function checkRunnable(command: string, bash: string, cwd: string): void {
  if (!entryAt(bash)) throw cannotRun("bash is not installed. Install it; on Windows, run Metier in WSL 2.");
  if (!entryAt(cwd)) throw cannotRun(`The working folder ${cwd} no longer exists.`);
  if (command.includes("\0")) throw cannotRun("A command cannot hold a NUL character.");
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw cannotRun(`The command is over ${MAX_COMMAND_BYTES} bytes. Write it to a file and run that.`);
}

function cannotRun(message: string): MetierError {
  return new MetierError("cannot-run", message);
}
