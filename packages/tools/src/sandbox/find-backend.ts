import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { realPath } from "../workspace/paths.ts";
import { findProgram } from "../workspace/programs.ts";
import type { Backend } from "./backend.ts";
import { bubblewrap, ISOLATION, NO_NESTING } from "./bubblewrap.ts";
import { SANDBOX_EXEC, seatbelt } from "./seatbelt.ts";
import { seatbeltArguments } from "./seatbelt-profile.ts";

const PROBE_TIMEOUT_MS = 20_000;
const APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/** What a user of Windows is told. */
export const USE_WSL =
  "Commands cannot run on Windows itself. Install WSL 2 with `wsl --install`, and run Metier inside it.";

/** Finds this machine's sandbox and tests it with a command. Otherwise says why there is none. */
export async function findBackend(
  searchPath: string | undefined,
  root: string,
): Promise<Backend | { problem: string }> {
  if (process.platform === "darwin") {
    const failure = await failureOf(
      SANDBOX_EXEC,
      seatbeltArguments(
        { rules: new Map([["/private/var/empty", "write"]]), pinned: [], links: [] },
        { takenPorts: [1] },
      ),
    );
    return failure ? { problem: `sandbox-exec does not work here: ${failure}` } : seatbelt;
  }
  if (process.platform === "win32") return { problem: USE_WSL };
  if (process.platform !== "linux") return { problem: "There is one on Linux, WSL 2 and macOS only." };
  const program = findProgram("bwrap", searchPath, root);
  if (!program) return { problem: "Install bubblewrap (apt install bubblewrap) to get one." };
  const nsenter = findProgram("nsenter", searchPath, root);
  const probe = [...ISOLATION, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
  if (!(await failureOf(program, [...probe, ...NO_NESTING]))) return bubblewrap(program, true, nsenter);
  const failure = await failureOf(program, probe);
  if (!failure) return bubblewrap(program, false, nsenter);
  const isRestricted = (await readFile(APPARMOR_SWITCH, "utf8").catch(() => "")).trim() === "1";
  return {
    problem: isRestricted
      ? appArmorRemedy(realPath(program))
      : `bubblewrap needs user namespaces, which a container or the kernel's settings may forbid. It says: ${failure}`,
  };
}

// It lets this one program make user namespaces, and leaves the restriction on for all others.
function appArmorRemedy(program: string): string {
  const profile = `abi <abi/4.0>, profile bwrap "${program}" flags=(unconfined) { userns, }`;
  return `AppArmor stops bubblewrap, as it does on Ubuntu from 24.04. To allow it, run:
echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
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
