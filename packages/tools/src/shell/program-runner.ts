import type { ProgramAccess } from "../sandbox/program-sandbox.ts";
import type { Environment } from "../shell-types.ts";

/** One run of a program that reports as it goes. */
export interface ProgramRun {
  argv: string[];
  cwd: string;
  env: Environment;
  input: string;
  /** Puts the program in the sandbox, where this machine has one. */
  access?: ProgramAccess;
  onLine(line: string): void;
  signal: AbortSignal;
  timeoutMs: number;
}

/** Runs whole programs, such as other agents, each in a process group that ends with it. */
export interface ProgramRunner {
  /** Why this machine has no sandbox, if it has none. */
  sandboxProblem?: string;
  /** The path of bubblewrap, where a sandboxed program can sandbox its own commands with it. */
  bubblewrap?: string;
  /** The path of a program on the search path. */
  find(name: string): string | undefined;
  /** Throws once `signal` aborts. */
  run(run: ProgramRun): Promise<{ exitCode: number; timedOut: boolean; stderr: string }>;
}

/** Looks for a sandbox along `searchPath`, trusting no program inside `root`. */
export async function programRunner(searchPath: string | undefined, root: string): Promise<ProgramRunner> {
  return (await import("./run-program.ts")).startProgramRunner(searchPath, root);
}
