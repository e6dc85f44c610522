import { execFile } from "node:child_process";
import { findProgram } from "../workspace/programs.ts";
import type { Backend } from "./backend.ts";
import { bubblewrap, ISOLATION, NO_NESTING } from "./bubblewrap.ts";
import { SANDBOX_EXEC, seatbelt, seatbeltArguments } from "./seatbelt.ts";

const PROBE_TIMEOUT_MS = 20_000;

/** Finds this machine's sandbox and tests it with a command. Otherwise says why there is none. */
export async function findBackend(
  searchPath: string | undefined,
  root: string,
): Promise<Backend | { problem: string }> {
  if (process.platform === "darwin") {
    const failure = await failureOf(
      SANDBOX_EXEC,
      seatbeltArguments({ rules: new Map(), pinned: [], links: [], guards: [] }, false),
    );
    return failure ? { problem: `sandbox-exec does not work here: ${failure}` } : seatbelt;
  }
  if (process.platform !== "linux") return { problem: "There is one on Linux, WSL 2 and macOS only." };
  const program = findProgram("bwrap", searchPath, root);
  if (!program) return { problem: "Install bubblewrap (apt install bubblewrap) to get one." };
  const probe = [...ISOLATION, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
  if (!(await failureOf(program, [...probe, ...NO_NESTING]))) return bubblewrap(program, true);
  const failure = await failureOf(program, probe);
  if (!failure) return bubblewrap(program, false);
  return {
    problem: `bubblewrap needs user namespaces, which a container or AppArmor may forbid. It says: ${failure}`,
  };
}

function failureOf(program: string, args: string[]): Promise<string | undefined> {
  return new Promise((done) => {
    execFile(
      program,
      [...args, "/bin/sh", "-c", ":"],
      { env: {}, cwd: "/", timeout: PROBE_TIMEOUT_MS },
      (error, _, stderr) => done(error ? stderr.trim().split("\n")[0] || "no reason given" : undefined),
    );
  });
}
