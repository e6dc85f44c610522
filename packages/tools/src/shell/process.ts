import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import type { CommandResult, Environment } from "../shell-types.ts";
import { HeadAndTail } from "./head-and-tail.ts";
import { waitForGroup } from "./process-group.ts";

// Node hands a child sockets, on which `> /dev/stderr` fails, so `cat` lends it one real pipe for both streams.
// It ignores SIGTERM, to pass on the last output of a group that is being ended.
const THROUGH_PIPE = `trap '' TERM; exec > >(command -p cat) 2>&1; trap - TERM; exec "$@"`;

interface Launch {
  bash: string;
  argv: string[];
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  timeoutMs: number;
  onOutput?(text: string): void;
}

/** Runs a program in a process group of its own, with no terminal, and ends the whole group with it. */
export async function runProcess({
  bash,
  argv,
  cwd,
  env,
  signal,
  timeoutMs,
  onOutput,
}: Launch): Promise<CommandResult> {
  signal.throwIfAborted();
  // With -p this first bash, which is outside the sandbox, reads no start-up file.
  const child = spawn(bash, ["-p", "-c", THROUGH_PIPE, "bash", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const output = new HeadAndTail();
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    output.add(text);
    onOutput?.(text);
  });
  const end = await waitForGroup(child, signal, timeoutMs);
  return { output: stripVTControlCharacters(output.text()), ...end };
}
