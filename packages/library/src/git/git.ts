import { Readable } from "node:stream";
import { MetierError } from "@metier/core";
import type { SimpleGitProgressEvent } from "simple-git";
import type { Environment } from "../folders/folders.ts";

const MAX_OUTPUT = 256 * 1024 * 1024;
/** A stranger's repository must not choose a program for git to run. */
const NO_HOOKS = { "core.hooksPath": "/dev/null", "core.fsmonitor": "false" };
// Inside a git hook or alias these name the user's repository, and would turn a command elsewhere against it.
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|CONFIG_PARAMETERS)$/;

/** Where and how git runs. */
export interface GitOptions {
  cwd: string;
  /** The user's environment is how their credentials and SSH settings reach git. */
  env: Environment;
  config?: Readonly<Record<string, string>>;
  /** Never empty for a command that reads it: simple-git would leave stdin open. */
  input?: string;
  /** In bytes; 256 MiB by default. More fails with the code `too-large`. */
  maxOutput?: number;
  /** How long git may print nothing. */
  idleTimeoutMs?: number;
  signal?: AbortSignal;
  onProgress?(stage: string, percent: number): void;
}

/** Runs one git command, with no hook or monitor, and resolves to its output. */
export async function runGit(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { cwd, input, maxOutput = MAX_OUTPUT, idleTimeoutMs, signal, onProgress } = options;
  const { simpleGit } = await import("simple-git");
  const config = { ...NO_HOOKS, ...options.config };
  const env = Object.entries(withoutRepository(options.env)).filter(([, value]) => value);
  const usersConfig = env.flatMap(([name, key]) => (/^GIT_CONFIG_KEY_\d+$/.test(name) && key ? key : []));
  const flood = new AbortController();
  const output: Buffer[] = [];
  let pipes: NodeJS.ReadableStream[] = [];
  const git = simpleGit({
    baseDir: cwd,
    config: Object.entries(config).map((setting) => setting.join("=")),
    allowEnvironment: env.map(([name]) => name),
    allowConfig: [...Object.keys(config), ...usersConfig],
    unsafe: { allowUnsafeTemplateDir: true },
    abort: AbortSignal.any([flood.signal, ...(signal ? [signal] : [])]),
    timeout: idleTimeoutMs ? { block: idleTimeoutMs } : undefined,
    // By default it gives up on the rest of the output 50 ms after git has exited.
    completion: { onClose: true, onExit: idleTimeoutMs !== undefined && 50 },
    input: () => input,
    progress: onProgress && (({ stage, progress }: SimpleGitProgressEvent) => onProgress(stage, progress)),
  })
    .env(Object.fromEntries(env))
    .outputHandler((_, stdout, stderr) => {
      pipes = [stdout, stderr];
      let size = 0;
      stdout.on("data", (chunk: Buffer) => {
        output.push(chunk);
        size += chunk.length;
        if (size > maxOutput) flood.abort();
      });
    });
  try {
    await git.raw([...args]);
    return Buffer.concat(output);
  } catch (error) {
    // Git's transport can outlive it, and would keep this process alive through these.
    for (const pipe of pipes) if (pipe instanceof Readable) pipe.destroy();
    if (!flood.signal.aborted) throw error;
    throw new MetierError("too-large", `git ${args[0]} printed more than ${maxOutput / 2 ** 20} MiB.`);
  }
}

/** The environment, less what ties git to one repository. */
export function withoutRepository(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}
