import type { CommandResult, Shell, ShellOptions } from "../shell-types.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Runner } from "./runner.ts";

/** A shell for a workspace. It loads, probes and creates nothing until it is first used. */
export function createShell(workspace: Workspace, options: ShellOptions): Shell {
  const closing = new AbortController();
  const running = new Set<Promise<CommandResult>>();
  let runner: Promise<Runner> | undefined;
  const start = () =>
    (runner ??= import("./runner.ts").then(({ startRunner }) => startRunner(workspace, options)));
  return {
    hasNetwork: options.sandbox?.network ?? false,
    isSandboxed: async () => (await start()).isSandboxed,
    async run(command, given) {
      const signal = AbortSignal.any([given.signal, closing.signal]);
      signal.throwIfAborted();
      const result = start().then((started) => started.run(command, { ...given, signal }));
      running.add(result);
      return result.finally(() => running.delete(result));
    },
    async close() {
      closing.abort(new Error("The shell is closed."));
      await Promise.allSettled(running);
      await (await runner?.catch(() => undefined))?.close();
    },
  };
}
