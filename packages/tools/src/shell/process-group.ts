import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { cleanUpOnExit } from "../sandbox/cleanup-on-exit.ts";

const GRACE_MS = 2_000;

/**
 * Waits for a detached child, and ends its whole process group when it exits, when time runs out, when `signal`
 * aborts, or when this process dies.
 */
export async function waitForGroup(
  child: ChildProcess,
  signal: AbortSignal,
  timeoutMs: number,
): Promise<{ exitCode: number; timedOut: boolean }> {
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const cancelCleanup = cleanUpOnExit('kill -s KILL -- "-$1"', [String(pid)]);
  let timedOut = false;
  let grace: NodeJS.Timeout | undefined;
  const end = (): void => {
    clearTimeout(limit);
    signalGroup(pid, "SIGTERM");
    grace ??= setTimeout(() => signalGroup(pid, "SIGKILL"), GRACE_MS);
  };
  const limit = setTimeout(() => {
    timedOut = true;
    end();
  }, timeoutMs);
  signal.addEventListener("abort", end);
  child.once("exit", end);
  try {
    await once(child, "close");
  } finally {
    signal.removeEventListener("abort", end);
    clearTimeout(limit);
    clearTimeout(grace);
    signalGroup(pid, "SIGKILL");
    cancelCleanup();
  }
  signal.throwIfAborted();
  return { exitCode: child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"], timedOut };
}

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // The group has ended already.
  }
}
