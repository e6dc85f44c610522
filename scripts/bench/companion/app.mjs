// The built companion, with a time limit and a measure of its memory.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_COMPANION, startCompanion } from "../../companion.mjs";
import { gnuTime } from "../race/launch.mjs";

const TIME_LIMIT_MS = 600_000;

/** Runs `work` against a companion in `home`. Adds the peak memory, in MB, to what it returns. */
export async function withCompanion(home, { env, signal }, work) {
  const report = join(home, "memory.txt");
  const timer = gnuTime ? [gnuTime, "-f", "%M", "-o", report] : [];
  const { child, closed, ended, ready } = startCompanion(
    [...timer, ...BUILT_COMPANION, "--workspace", join(home, "project")],
    { env: { PATH: process.env.PATH, HOME: home, ...env }, detached: true },
  );
  const limit = AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
  const outcome = await Promise.race([
    ready.then(work),
    ended,
    once(limit, "abort").then(() => limit.throwIfAborted()),
  ]).finally(() => {
    // `time` passes no signal on, and ignores this one, so the whole process group gets it.
    if (child.exitCode === null) process.kill(-child.pid, "SIGINT");
    return closed;
  });
  return { ...outcome, memory: gnuTime && Number(readFileSync(report, "utf8")) / 1024 };
}
