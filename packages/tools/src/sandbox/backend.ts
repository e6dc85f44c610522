import type { Rules } from "../workspace/access.ts";

/** The walls of one command, in real paths. Whatever no rule covers is readable. */
export interface Layout {
  rules: Rules;
  /** Writable folders above something guarded or hidden, which must keep their names. */
  pinned: string[];
  /** Links that lead to something that the command must see or must not change. */
  links: string[];
  /** What stays as it is inside a writable folder, present or not. A folder cannot stand in for a file. */
  guards: { path: string; isFile: boolean }[];
}

/** What a backend needs to wall in one command. */
export interface Cell {
  layout: Layout;
  cwd: string;
  network: boolean;
  /** The shell's own folder, which holds `tmp` and an `empty` file. */
  scratch: string;
  /** The command is another agent, which needs the keychain for its sign-in and may sandbox its own commands. */
  isAgent?: boolean;
}

/** A command line's start, and what to do once the command has ended. */
export interface Confined {
  prefix: string[];
  /** The temporary folder, as the command sees it. */
  temp: string;
  /** Returns the paths whose change it had to undo. */
  release(): string[];
}

/** An operating system's way to enforce a layout. */
export interface Backend {
  /** Shared folders that it swaps for empty ones. */
  replaced: string[];
  confine(cell: Cell): Confined;
}
