import type { Environment } from "../shell-types.ts";
import type { Rules } from "../workspace/access.ts";

/** What one command may read and write, in real paths. A path that no rule covers is readable. */
export interface Layout {
  rules: Rules;
  /** Writable folders that may not be renamed, because a protected or hidden path lies below them. */
  pinned: string[];
  /** Links that lead to something that the command must see or must not change. */
  links: string[];
  /**
   * Read-only paths inside writable folders, whether or not they exist. `isFile` forbids a placeholder folder there.
   */
  guards: { path: string; isFile: boolean }[];
  /** Hidden paths that must fail to open. Were they to look empty, git would commit them so. */
  denied: string[];
  /** Whether git tracks one of those. */
  tracksDenied?: boolean;
}

/** What lets a shell's commands reach its jobs' ports, and no others. */
export interface Loopback {
  /** On Linux, the arguments that enter a network of their own. */
  enter?(): string[] | undefined;
  /** On macOS, the ports that were in use before the jobs. */
  takenPorts?: number[];
  close(): void;
}

/** What a backend needs to sandbox one command. */
export interface ConfineOptions {
  layout: Layout;
  cwd: string;
  network: boolean;
  loopback?: Loopback;
  env: Environment;
  /** The shell's own folder, which holds `tmp` and an `empty` file. */
  scratch: string;
  /** The command is another agent, which needs the keychain for its sign-in and may sandbox its own commands. */
  isAgent?: boolean;
}

/** The arguments that go before a command to sandbox it, and the clean-up for when it has ended. */
export interface ConfinedCommand {
  prefix: string[];
  /** What its programs need in order to work in this sandbox. */
  variables: Environment;
  /** Puts back the protected paths that the command has changed so far, and returns them. */
  restore(): string[];
  release(): void;
}

/** An operating system's sandbox: bubblewrap or Seatbelt. */
export interface Backend {
  /** Shared folders that it swaps for empty ones. */
  replaced: string[];
  /** Where commands see their temporary folder. */
  tempAsSeen(real: string): string;
  /** Nothing if this machine cannot give one. */
  shareLoopback(): Promise<Loopback | undefined>;
  confine(command: ConfineOptions): ConfinedCommand;
}
