import type { Changes, Gate, Installer } from "@metier/library";
import type { Verifier } from "@metier/verify";
import * as areas from "./areas.ts";
import type { Care } from "./care/care.ts";
import type { Check } from "./checkup/checkup.ts";
import type { Config } from "./config/config.ts";
import { createContext } from "./context.ts";
import type { Mcp } from "./mcp/mcp.ts";
import type { Memory } from "./memory/memory.ts";
import type { RuntimeOptions } from "./options.ts";
import { type Overview, overviewOf } from "./session/overview.ts";
import type { Sessions } from "./session/sessions.ts";
import type { Skills } from "./skills/skills.ts";
import type { Watcher } from "./watch/watcher.ts";

/** Metier in one workspace. It serves many sessions at once, and shares no state with another runtime. */
export interface Runtime {
  readonly sessions: Sessions;
  readonly skills: Skills;
  readonly care: Care;
  readonly gate: Gate;
  readonly changes: Changes;
  readonly installer: Installer;
  readonly verifier: Verifier;
  readonly memory: Memory;
  readonly config: Config;
  readonly watcher: Watcher;
  readonly mcp: Mcp;
  overview(): Promise<Overview>;
  /** Tries this machine's sandbox, git, model, other agents and storage. The model gets one small request. */
  checkup(options?: { signal?: AbortSignal }): Promise<Check[]>;
  /** Closes every session and the database. */
  close(): Promise<void>;
}

/** Wires skills, model, tools, approval and storage together. Every host starts here. */
export async function createRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const context = createContext(options);
  const { gate, changes, installer } = context.library;
  return {
    gate,
    changes,
    installer,
    sessions: areas.sessions(context),
    skills: areas.skills(context),
    care: areas.care(context),
    verifier: areas.verifier(context),
    memory: areas.memory(context),
    config: areas.config(context),
    watcher: areas.watcher(context),
    mcp: areas.mcp(context),
    overview: async () => overviewOf(context, await context.library.read()),
    checkup: (options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await import("./checkup/checkup.ts")).checkup(context, signal),
      ),
    close: () => context.close(),
  };
}
