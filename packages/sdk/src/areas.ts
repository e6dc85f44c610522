// Each area of a runtime is imported at its first call, so that a start pays only for those that it uses.
import type { Verifier } from "@metier/verify";
import type { Care } from "./care/care.ts";
import type { Config } from "./config/config.ts";
import type { Context } from "./context.ts";
import type { Mcp } from "./mcp/mcp.ts";
import type { Memory } from "./memory/memory.ts";
import type { Sessions } from "./session/sessions.ts";
import type { Skills } from "./skills/skills.ts";
import type { Watcher } from "./watch/watcher.ts";

export function sessions(context: Context): Sessions {
  const load = once(async () => (await import("./runtime-sessions.ts")).runtimeSessions(context));
  return {
    create: async (...args) => (await load()).create(...args),
    resume: async (...args) => (await load()).resume(...args),
    list: async (...args) => (await load()).list(...args),
    read: async (...args) => (await load()).read(...args),
  };
}

export function skills(context: Context): Skills {
  const load = once(async () => (await import("./skills/skills.ts")).createSkills(context));
  return {
    list: async (...args) => (await load()).list(...args),
    show: async (...args) => (await load()).show(...args),
    create: async (...args) => (await load()).create(...args),
    validate: async (...args) => (await load()).validate(...args),
  };
}

export function care(context: Context): Care {
  const load = once(async () => (await import("./care/care.ts")).createCare(context));
  return {
    search: async (...args) => (await load()).search(...args),
    enable: async (...args) => (await load()).enable(...args),
    disable: async (...args) => (await load()).disable(...args),
    stats: async (...args) => (await load()).stats(...args),
    doctor: async (...args) => (await load()).doctor(...args),
    audit: async (...args) => (await load()).audit(...args),
  };
}

/** Closing the runtime stops a verification, and waits for it. */
export function verifier(context: Context): Verifier {
  const load = once(async () =>
    (await import("./verify/verifier.ts")).runtimeVerifier(
      context,
      context.library,
      context.storage.verdicts,
    ),
  );
  return {
    verify: (id, options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await load()).verify(id, { ...options, signal }),
      ),
    verifyAll: (options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await load()).verifyAll({ ...options, signal }),
      ),
    triggers: (id, options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await load()).triggers(id, { ...options, signal }),
      ),
    verifyAcross: (choices, options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await load()).verifyAcross(choices, { ...options, signal }),
      ),
    triggersAcross: (choices, options) =>
      context.lifetime.run(options.signal, async (signal) =>
        (await load()).triggersAcross(choices, { ...options, signal }),
      ),
    measure: (ids, options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await load()).measure(ids, { ...options, signal }),
      ),
    improve: (id, options) =>
      context.lifetime.run(options?.signal, async (signal) =>
        (await load()).improve(id, { ...options, signal }),
      ),
    draft: async (...args) => (await load()).draft(...args),
    inbox: async (...args) => (await load()).inbox(...args),
    cases: async (...args) => (await load()).cases(...args),
    caseFile: async (...args) => (await load()).caseFile(...args),
    planCases: async (...args) => (await load()).planCases(...args),
    unfinished: async (...args) => (await load()).unfinished(...args),
    record: async (...args) => (await load()).record(...args),
    verdicts: async (...args) => (await load()).verdicts(...args),
    verdict: async (...args) => (await load()).verdict(...args),
    transcripts: async (...args) => (await load()).transcripts(...args),
    report: async (...args) => (await load()).report(...args),
  };
}

export function memory(context: Context): Memory {
  const load = once(async () => (await import("./memory/memory.ts")).createMemory(context));
  return {
    list: async (...args) => (await load()).list(...args),
    show: async (...args) => (await load()).show(...args),
    add: async (...args) => (await load()).add(...args),
    confirm: async (...args) => (await load()).confirm(...args),
    invalidate: async (...args) => (await load()).invalidate(...args),
    rebuild: async (...args) => (await load()).rebuild(...args),
    learn: async (...args) => (await load()).learn(...args),
  };
}

export function config(context: Context): Config {
  const load = once(async () => (await import("./config/config.ts")).createConfig(context));
  return {
    show: async (...args) => (await load()).show(...args),
    set: async (...args) => (await load()).set(...args),
    trust: async (...args) => (await load()).trust(...args),
    distrust: async (...args) => (await load()).distrust(...args),
    listModels: async (...args) => (await load()).listModels(...args),
    planProvider: async (...args) => (await load()).planProvider(...args),
    saveProvider: async (...args) => (await load()).saveProvider(...args),
    suggestsRouter: async (...args) => (await load()).suggestsRouter(...args),
  };
}

export function watcher(context: Context): Watcher {
  const load = once(async () => (await import("./watch/watcher.ts")).createWatcher(context));
  return {
    watch: async (...args) => (await load()).watch(...args),
  };
}

export function mcp(context: Context): Mcp {
  const load = once(async () => (await import("./mcp/mcp.ts")).createMcp(context));
  return {
    serve: async (...args) => (await load()).serve(...args),
  };
}

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load());
}
