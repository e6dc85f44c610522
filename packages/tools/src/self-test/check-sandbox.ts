import type { SandboxCheck } from "../shell-types.ts";

/**
 * Tries each wall of this machine's sandbox, and what should work inside it. It uses only scratch files, and listeners
 * and a process of its own, and trusts no program of `searchPath` that lies in `root`, the user's workspace.
 */
export async function checkSandbox(
  searchPath: string | undefined,
  root: string,
  signal: AbortSignal,
): Promise<SandboxCheck[]> {
  return (await import("./run.ts")).runProbes(searchPath, root, signal);
}
