import { spawn } from "node:child_process";

/** The environment of a clean-up script, which runs outside the sandbox and so takes the system's programs only. */
export const SYSTEM_ENV = { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" };

/** Runs a shell script with `args` if this process dies, even by SIGKILL. The returned function cancels that. */
export function cleanUpOnExit(script: string, args: string[]): () => void {
  const waiter = spawn("/bin/sh", ["-c", `read -r _; ${script}`, "metier-cleanup", ...args], {
    cwd: "/",
    env: SYSTEM_ENV,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  waiter.on("error", () => {}).unref();
  return () => waiter.kill("SIGKILL");
}
