import type { ShellOptions, WorkspaceShell } from "../shell-types.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Runner } from "./runner.ts";

/** A shell for a workspace. It loads, probes and creates nothing until it is first used. */
export function createShell(workspace: Workspace, options: ShellOptions): WorkspaceShell {
  const closing = new AbortController();
  const calls = new Set<Promise<unknown>>();
  let starting: Promise<Runner> | undefined;
  let runner: Runner | undefined;
  const start = () =>
    (starting ??= import("./runner.ts").then(async ({ startRunner }) => {
      runner = await startRunner(workspace, options);
      return runner;
    }));

  /** Runs a call that closing the shell interrupts and waits for. */
  async function track<T>(
    given: AbortSignal,
    call: (runner: Runner, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const signal = AbortSignal.any([given, closing.signal]);
    signal.throwIfAborted();
    const result = start().then((started) => call(started, signal));
    calls.add(result);
    return result.finally(() => calls.delete(result));
  }

  return {
    hasNetwork: options.sandbox?.network ?? false,
    isSandboxed: async () => (await start()).isSandboxed,
    inspect: async (command) => (await start()).inspect(command),
    run: (command, given) => track(given.signal, ({ run }, signal) => run(command, { ...given, signal })),
    start: (command, given) =>
      track(given.signal, ({ start }, signal) => start(command, { ...given, signal })),
    readJob: (id, given) => track(given.signal, ({ readJob }, signal) => readJob(id, { ...given, signal })),
    jobs: () => runner?.jobs() ?? [],
    tempFolder: () => runner?.tempFolder(),
    async close() {
      closing.abort(new Error("The shell is closed."));
      await Promise.allSettled(calls);
      await (await starting?.catch(() => undefined))?.close();
    },
  };
}
