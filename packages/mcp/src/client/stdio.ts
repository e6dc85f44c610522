import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Channel } from "./channel.ts";
import { type Program, TOO_LARGE } from "./options.ts";
import { streamTransport } from "./stream-transport.ts";

const GRACE_MS = 1_000;
const STDERR_KEPT = 500;

// A host that ends abruptly has no time to ask its servers to stop.
const running = new Set<ChildProcess>();
process.once("exit", () => {
  for (const child of running) signalGroup(child, "SIGKILL");
});

/**
 * Starts a server in a process group of its own. The SDK's stdio client would stop only the first process, which is
 * often a launcher such as `npx`, and would add this process's variables to the environment that it is given.
 */
export function openStdioChannel({ command, args = [], env, cwd }: Program): Channel {
  if (cwd && !existsSync(cwd)) throw new Error(`its folder ${cwd} does not exist`);
  const child = spawn(command, args, { env, cwd, detached: true });
  const broken = new AbortController();
  const fail = (why: string): void => broken.abort(new Error(why));

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  // A write to a server that has gone is reported as its exit.
  child.stdin.on("error", () => {});
  child.on("error", (error: NodeJS.ErrnoException) =>
    fail(error.code === "ENOENT" ? notFound(command) : error.message),
  );
  const gone = new Promise<void>((resolve) =>
    child.on("close", (code, signal) => {
      const how = signal ? `it was stopped by ${signal}` : `it exited with code ${code}`;
      fail(stderr.trim() ? `${how}: ${stderr.trim().replace(/\s+/g, " ")}` : how);
      resolve();
    }),
  );

  running.add(child);
  let stopping: Promise<void> | undefined;
  const close = (): Promise<void> => {
    stopping ??= stop(child, gone).then(() => void running.delete(child));
    return stopping;
  };
  // What a dead server leaves running would hold its pipes open, and so hide its death.
  child.on("exit", close);

  const transport = streamTransport(child.stdout, child.stdin, () => fail(TOO_LARGE));
  return { transport, broken: broken.signal, close };
}

function notFound(command: string): string {
  if (process.platform === "win32")
    return `there is no program "${command}". Scripts such as npx.cmd are not run on Windows itself: use Metier in WSL 2`;
  return `there is no program "${command}"${command.includes(" ") ? "; put its arguments in args" : ""}`;
}

/** Closes stdin, as the protocol asks, then sends SIGTERM, then SIGKILL. */
async function stop(child: ChildProcess, gone: Promise<void>): Promise<void> {
  child.stdin?.end();
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    await Promise.race([gone, sleep(GRACE_MS, undefined, { ref: false })]);
    if (!signalGroup(child, signal)) break;
  }
  for (const stream of child.stdio) stream?.destroy();
}

/** False if nothing is left of the server's process group. */
function signalGroup({ pid }: ChildProcess, signal: string): boolean {
  try {
    return pid !== undefined && process.kill(-pid, signal);
  } catch {
    return false;
  }
}
