import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { clipMiddle } from "@metier/core";
import { withTemporaryFolder } from "@metier/evals";
import type { ProgramRunner } from "@metier/tools";
import { z } from "zod";
import type { Driver, Launch } from "../drivers/driver.ts";
import type { Recorder } from "../events/recorder.ts";
import { entriesOf, parseJson, realPath } from "../files.ts";
import { claudeFolder, codexFolder, type User } from "../user.ts";
import { explainFailure, type RunError, unknownEvents } from "./errors.ts";
import { mirrorHome, stateIn } from "./home.ts";

const MAX_TEXT = 1_000_000;
// Set when Metier is itself started by an agent. A run is no part of that agent's session.
const PARENT_SESSION =
  /^(?:CLAUDECODE|CLAUDE_CODE_(?:ENTRYPOINT|SESSION_ID|SSE_PORT)|CODEX_(?:SANDBOX\w*|THREAD_ID))$/;
const typed = z.object({ type: z.string() });

/** An agent's program, found on this machine. */
export interface Installed {
  driver: Driver;
  user: User;
  programs: ProgramRunner;
  path: string;
  version: string;
  timeoutMs: number;
}

/** One start of the program. */
export interface Start extends Omit<Launch, "scratch" | "sandbox"> {
  cwd: string;
  /** Hidden by the sandbox. */
  hidden: readonly string[];
  /** Hidden, and missing from the run's home folder even where there is no sandbox. */
  omitted: readonly string[];
  /** What the run's home folder has in place of some of those. */
  standIns?: ReadonlyMap<string, string>;
  readable: readonly string[];
  /** Only for a start without tools. */
  outsideSandbox?: boolean;
  /** Asked after each event. The program is ended once it says so. */
  shouldStop?(): boolean;
  signal: AbortSignal;
}

/** Runs the program to its end in a throwaway home folder, into `recorder`. Throws only when the signal aborts. */
export function launch(agent: Installed, start: Start, recorder: Recorder): Promise<RunError | undefined> {
  return withTemporaryFolder(async (scratch) => {
    const { driver, programs, timeoutMs } = agent;
    const stop = new AbortController();
    let unreadable: string | undefined;
    let text = "";
    function onLine(line: string): void {
      if (text.length < MAX_TEXT) text += `${line}\n`;
      const event = parseJson(line);
      const type = typed.safeParse(event).data?.type;
      if (!type || stop.signal.aborted) return;
      try {
        driver.readEvent?.(type, event, recorder);
      } catch {
        unreadable = line;
      }
      if (unreadable || start.shouldStop?.()) stop.abort();
    }

    const signal = AbortSignal.any([start.signal, stop.signal]);
    const ended = await programs
      .run({ ...commandFor(agent, start, scratch), onLine, signal, timeoutMs })
      .catch((error: unknown) => {
        if (start.signal.aborted || !stop.signal.aborted) throw error;
      });
    const title = `${driver.title} ${agent.version}`;
    if (unreadable)
      return unknownEvents(title, `sent an event of an unknown shape: ${clipMiddle(unreadable, 300)}`);
    if (!ended) return { code: "step-limit", message: `${driver.title} was stopped before it answered.` };
    if (ended.timedOut) {
      const message = `${driver.title} was stopped after ${timeoutMs / 1000} seconds. Raise the setting verify.timeout.`;
      return { code: "time-limit", message };
    }
    if (!driver.readEvent && ended.exitCode === 0) {
      recorder.say(text.trim());
      return undefined;
    }
    if (recorder.end === "done") return undefined;
    if (recorder.end) return explainFailure(driver, recorder.end);
    if (ended.exitCode !== 0) return explainFailure(driver, { message: ended.stderr || text.slice(-500) });
    return unknownEvents(title, "ended with no event that Metier knows as the last");
  });
}

function commandFor(
  { driver, user, programs, path }: Installed,
  start: Start,
  scratch: string,
): Pick<Parameters<ProgramRunner["run"]>[0], "argv" | "cwd" | "env" | "input" | "access"> {
  const { stateFolders, signIn } = driver;
  const isSandboxed = !programs.sandboxProblem && !start.outsideSandbox;
  const nested = programs.bubblewrap;
  const sandbox = !isSandboxed ? "none" : nested ? { nested } : "outer";
  const { args, input, env } = driver.command({ ...start, scratch, sandbox });

  const [root, temp] = [join(scratch, "home"), join(scratch, "temp")];
  mkdirSync(temp);
  // Codex writes its bundled skills anew, and its rules let commands out of its sandbox.
  const ofCodex = ["skills/.system", "rules"].map((path) => join(codexFolder(user), path));
  const omitted = [...start.omitted, ...stateIn(stateFolders), ...ofCodex];
  const moved = mirrorHome(user, root, { opened: stateFolders, omitted, standIns: start.standIns });
  const inherited = Object.entries(user.env).filter(([name]) => !PARENT_SESSION.test(name));
  // Settings are often links into a repository of dotfiles, which may be the hidden project.
  const settings = stateFolders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? [] : [join(folder, entry.name)])),
  );
  return {
    argv: [realPath(path), ...args],
    cwd: start.cwd,
    input,
    env: { ...Object.fromEntries(inherited), ...moved, ...env, TMPDIR: temp, PWD: start.cwd },
    access: isSandboxed
      ? {
          scratch,
          home: user.home,
          writable: [start.cwd, root, temp, ...signIn.writable],
          readable: [
            scratch,
            ...[path, ...(driver.files ?? [])].map(realPath).map(installation),
            ...settings,
            ...signIn.readable,
            ...start.readable,
          ],
          hidden: [
            ...start.hidden,
            ...start.omitted,
            ...stateIn([...stateFolders, claudeFolder(user), codexFolder(user)]),
          ],
        }
      : undefined,
  };
}

/** What a program needs of the place where it is installed, which may be the hidden project or the shared /tmp. */
function installation(path: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path;
}
