import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { findBackend } from "../sandbox/find-backend.ts";
import { sandboxProgram } from "../sandbox/program-sandbox.ts";
import { findProgram } from "../workspace/programs.ts";
import { HeadAndTail } from "./head-and-tail.ts";
import { waitForGroup } from "./process-group.ts";
import type { ProgramRunner } from "./program-runner.ts";

// A process that left the group could hold the pipes open for good.
const LAST_OUTPUT_MS = 5_000;

export async function startProgramRunner(
  searchPath: string | undefined,
  root: string,
): Promise<ProgramRunner> {
  const backend = await findBackend(searchPath, root);
  const hasBubblewrap = !("problem" in backend) && process.platform === "linux";
  return {
    sandboxProblem: "problem" in backend ? backend.problem : undefined,
    bubblewrap: hasBubblewrap ? findProgram("bwrap", searchPath, root) : undefined,
    find: (name) => findProgram(name, searchPath, root),
    async run({ argv, cwd, env, input, access, onLine, signal, timeoutMs }) {
      signal.throwIfAborted();
      const { prefix = [], variables = {} } =
        access && !("problem" in backend) ? sandboxProgram(backend, access, { cwd, env }) : {};
      const [program = "", ...args] = [...prefix, ...argv];
      const child = spawn(program, args, { cwd, env: { ...env, ...variables }, detached: true });
      child.stdin.on("error", () => {}).end(input);
      createInterface({ input: child.stdout }).on("line", onLine);
      const stderr = new HeadAndTail();
      child.stderr.setEncoding("utf8").on("data", (text: string) => stderr.add(text));
      child.once("exit", () =>
        setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], LAST_OUTPUT_MS).unref(),
      );
      const end = await waitForGroup(child, signal, timeoutMs);
      return { ...end, stderr: stripVTControlCharacters(stderr.text()) };
    },
  };
}
