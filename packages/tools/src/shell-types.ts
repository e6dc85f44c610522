import type { TempFolder } from "./workspace/workspace.ts";

/** Environment variables by name. */
export type Environment = Record<string, string | undefined>;

/** How a shell is set up. */
export interface ShellOptions {
  /** What commands inherit, less the secrets. */
  env: Environment;
  /** Variables that hold a model's API key. No command gets them, whatever the settings say. */
  secretNames: readonly string[];
  /** Whose credential stores to hide. By default the workspace's `home`, else `HOME` in `env`. */
  home?: string;
  /** A lasting folder for package managers. Without one, their caches last as long as the shell. */
  cacheFolder?: string;
  /** Widens the sandbox: more writable folders, the network for all, and withheld variables to pass on. */
  sandbox?: { writable?: readonly string[]; network?: boolean; env?: readonly string[] };
  /** Called once if there is no sandbox, or a `writable` folder is missing. */
  warn?(message: string): void;
}

/** How one command runs. The caller must get approval before it sets `network` or `outside`. */
export interface CommandOptions {
  signal: AbortSignal;
  /** Two minutes by default. */
  timeoutMs?: number;
  network?: boolean;
  outside?: boolean;
  /** The command should only look, so the sandbox makes the workspace read-only too. */
  readOnly?: boolean;
}

/** How a command ended. */
export interface CommandResult {
  /** Both streams in the order written, without the middle if long, then a note if the sandbox was in the way. */
  output: string;
  /** 128 plus the signal's number if one ended it. */
  exitCode: number;
  timedOut: boolean;
}

/** Runs bash commands in a workspace, sandboxed where the machine allows. */
export interface Shell {
  /** Whether the settings give every command the network. */
  readonly hasNetwork: boolean;
  isSandboxed(): Promise<boolean>;
  /** Rejects with the signal's reason on abort, once the command's processes have ended. */
  run(command: string, options: CommandOptions): Promise<CommandResult>;
  /** Stops running commands and deletes the temporary folder. */
  close(): Promise<void>;
}

/** What can be told of a command line without running it. The fields that `ToolPlan` shares mean the same. */
export interface CommandFacts {
  parts?: { command: string; readOnly: boolean }[];
  runsPipedText?: boolean;
  commands: string[];
  openEnded: string[];
  opaque: boolean;
  /** It starts something with `&`. */
  forks: boolean;
  /** A word of it that names a denied path. */
  deniedPath?: string;
}

/** A command that was started in the background. */
export interface JobSummary {
  id: number;
  command: string;
  running: boolean;
}

/** A job's state, and its output since the last report. */
export interface JobReport {
  id: number;
  output: string;
  state: "running" | "stopped" | { exitCode: number };
}

/** The shell that `createShell` makes, which also takes commands apart and keeps them running. */
export interface WorkspaceShell extends Shell {
  /** Throws if the command could not run. */
  inspect(command: string): Promise<CommandFacts>;
  /** Starts a job that lasts until it is stopped or the shell closes. Later commands reach its ports. */
  start(command: string, options: Omit<CommandOptions, "timeoutMs">): Promise<JobReport>;
  readJob(id: number, options: { signal: AbortSignal; stop?: boolean }): Promise<JobReport>;
  jobs(): JobSummary[];
  /** The sandbox's `$TMPDIR`, once a command has run. Give it to `fileTools`. */
  tempFolder(): TempFolder | undefined;
}

/** One thing that was tried of the sandbox. `warn` means that it could not be, or that ordinary work suffers. */
export interface SandboxCheck {
  name: string;
  status: "ok" | "warn" | "fail";
  detail?: string;
}

/** How long a command may run, unless its call says otherwise. */
export const DEFAULT_SECONDS = 120;
