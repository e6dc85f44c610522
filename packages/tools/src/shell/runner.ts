import { MetierError } from "@metier/core";
import { inspectCommand } from "../commands/inspect.ts";
import { nestedCommands } from "../commands/nested.ts";
import { explainDenials, explainWithheld } from "../sandbox/explain.ts";
import { findBackend, USE_WSL } from "../sandbox/find-backend.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import {
  type CommandOptions,
  type CommandResult,
  DEFAULT_SECONDS,
  type Environment,
  type ShellOptions,
  type WorkspaceShell,
} from "../shell-types.ts";
import { entryAt, realPath } from "../workspace/paths.ts";
import { findProgram } from "../workspace/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { environments } from "./environment.ts";
import { Jobs } from "./jobs.ts";
import { runProcess } from "./process.ts";

// Linux takes no single argument over 128 KiB.
const MAX_COMMAND_BYTES = 120_000;
// The longest time that a timer takes: 24 days.
const JOB_TIMEOUT_MS = 2 ** 31 - 1;

/** A shell that has found bash and, if there is one, a sandbox. */
export interface Runner extends Omit<WorkspaceShell, "isSandboxed" | "hasNetwork"> {
  isSandboxed: boolean;
}

/** Finds bash and a sandbox, and warns if there is no sandbox. */
export async function startRunner(workspace: Workspace, options: ShellOptions): Promise<Runner> {
  const root = realPath(workspace.root);
  const bash = findProgram("bash", options.env.PATH, root) ?? "/bin/bash";
  const { inside, outside, withheld } = environments(options);
  const backend = await findBackend(options.env.PATH, root);
  const sandbox = "problem" in backend ? undefined : new Sandbox(backend, workspace, options);
  const jobs = new Jobs();
  if (process.platform === "win32") options.warn?.(USE_WSL);
  else if ("problem" in backend)
    options.warn?.(`Commands run without a sandbox, and auto mode approves none. ${backend.problem}`);

  /** Only a job has `onOutput`. The `notes` say how the sandbox was in the way. */
  async function execute(
    command: string,
    { signal, timeoutMs = DEFAULT_SECONDS * 1000, readOnly = false, ...asked }: CommandOptions,
    onOutput?: (text: string) => void,
  ): Promise<{ result: CommandResult; notes: string[] }> {
    const { cwd } = workspace;
    const launch = (prefix: string[], env: Environment) =>
      runProcess({ bash, argv: [...prefix, bash, "-c", command], cwd, env, signal, timeoutMs, onOutput });
    if (asked.outside) return { result: await launch([], outside), notes: [] };
    const network = Boolean(asked.network || options.sandbox?.network);
    const { result, conditions } = sandbox
      ? await sandbox.confine({ network, readOnly, isJob: onOutput !== undefined }, (prefix, env) =>
          launch(prefix, { ...inside, ...env }),
        )
      : { result: await launch([], inside), conditions: undefined };
    const notes = [
      ...(conditions ? explainDenials(result, conditions) : []),
      ...explainWithheld(command, result, withheld),
    ];
    return { result, notes };
  }

  return {
    isSandboxed: sandbox !== undefined,
    jobs: () => jobs.list(),
    tempFolder: () => sandbox?.tempFolder,
    async inspect(command) {
      checkRunnable(command, bash, workspace.cwd);
      return inspectCommand(command, workspace);
    },
    async run(command, given) {
      checkRunnable(command, bash, workspace.cwd);
      const { result, notes } = await execute(command, given);
      if (notes.length === 0) return result;
      return { ...result, output: [result.output.trimEnd(), ...notes].filter(Boolean).join("\n") };
    },
    async start(command, given) {
      checkRunnable(command, bash, workspace.cwd);
      given.signal.throwIfAborted();
      // What a job starts with `&` would end as soon as its shell did.
      const script = nestedCommands(command).forks ? `${command}\nwait` : command;
      const job = jobs.start(command, async (signal, onOutput) => {
        const { result, notes } = await execute(
          script,
          { ...given, signal, timeoutMs: JOB_TIMEOUT_MS },
          onOutput,
        );
        return { ...result, output: notes.join("\n") };
      });
      // Nobody would learn the number of a job whose start was interrupted.
      return job.read(given.signal).catch(async (error: unknown) => {
        await job.stop();
        throw error;
      });
    },
    async readJob(id, { signal, stop }) {
      const job = jobs.get(id);
      if (stop) await job.stop();
      return job.read(signal);
    },
    async close() {
      await jobs.close();
      await sandbox?.close();
    },
  };
}

function checkRunnable(command: string, bash: string, cwd: string): void {
  if (process.platform === "win32") throw cannotRun(USE_WSL);
  if (!entryAt(bash)) throw cannotRun("bash is not installed. Install it.");
  if (!entryAt(cwd)) throw cannotRun(`The working folder ${cwd} no longer exists.`);
  if (command.includes("\0")) throw cannotRun("A command cannot hold a NUL character.");
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw cannotRun(`The command is over ${MAX_COMMAND_BYTES} bytes. Write it to a file and run that.`);
}

function cannotRun(message: string): MetierError {
  return new MetierError("cannot-run", message);
}
