import { join } from "node:path";

/** The user whose agents are run or read: their home folder and their variables. */
export interface User {
  home: string;
  env: Readonly<Record<string, string | undefined>>;
}

/** Where Claude Code keeps its settings, sign-in and sessions. */
export function claudeFolder({ home, env }: User): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

/** Where Codex keeps its settings, sign-in and sessions. */
export function codexFolder({ home, env }: User): string {
  return env.CODEX_HOME || join(home, ".codex");
}
