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
  /** HeadAndTail running commands and deletes the temporary folder. */
  close(): Promise<void>;
}

/** How long a command may run, unless its call says otherwise. */
export const DEFAULT_SECONDS = 120;
