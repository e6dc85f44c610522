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
}

/** What a backend needs to sandbox one command. */
export interface ConfineOptions {
  layout: Layout;
  cwd: string;
  network: boolean;
  /** The shell's own folder, which holds `tmp` and an `empty` file. */
  scratch: string;
  /** The command is another agent, which needs the keychain for its sign-in and may sandbox its own commands. */
  isAgent?: boolean;
}

/** The arguments that go before a command to sandbox it, and the clean-up for when it has ended. */
export interface ConfinedCommand {
  prefix: string[];
  /** The temporary folder, as the command sees it. */
  temp: string;
  /** Cleans up, and returns the protected paths that the command changed and that were restored. */
  release(): string[];
}

/** An operating system's sandbox: bubblewrap or Seatbelt. */
export interface Backend {
  /** Shared folders that it swaps for empty ones. */
  replaced: string[];
  confine(command: ConfineOptions): ConfinedCommand;
}
