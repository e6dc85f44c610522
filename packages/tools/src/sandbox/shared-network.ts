import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import type { Loopback } from "./backend.ts";

const START_TIMEOUT_MS = 20_000;
const HOLDER = ["--unshare-user", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"];

/**
 * A network namespace with nothing but loopback, which an idle process holds open and commands enter before their own
 * sandbox. Nothing if this machine does not allow that.
 */
export async function sharedNetwork(bwrap: string, nsenter: string): Promise<Loopback | undefined> {
  const holder = spawn(bwrap, [...HOLDER, "/bin/sh", "-c", "echo $$; read -r _"], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const close = (): void => void holder.stdin.destroy();
  const gone = new AbortController();
  holder.on("error", () => gone.abort()).on("exit", () => gone.abort());
  try {
    const signal = AbortSignal.any([gone.signal, AbortSignal.timeout(START_TIMEOUT_MS)]);
    const [pid] = await once(holder.stdout, "data", { signal });
    const args = ["--target", String(pid).trim(), "--user", "--net", "--preserve-credentials", "--"];
    const probe = [...args, bwrap, "--unshare-user", "--ro-bind", "/", "/", "/bin/sh", "-c", ":"];
    await promisify(execFile)(nsenter, probe, { env: {}, cwd: "/", signal });
    // Once the holder is gone, its number may be another process's.
    return { enter: () => (gone.signal.aborted ? undefined : [nsenter, ...args]), close };
  } catch {
    close();
    return undefined;
  }
}
