import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { otherSkillFolders } from "@metier/agents/layout";
import { type Model, messageOf } from "@metier/core";
import {
  type Environment,
  type Folders,
  type Library,
  type LibraryView,
  openLibrary,
  type RecordedVerdict,
  type SkillPlace,
  type Warn,
} from "@metier/library";
import type { VerdictMark } from "@metier/skills";
import { placeOf } from "./agents/place.ts";
import { resolveModel } from "./config/models.ts";
import type { Settings, SettingsLayer } from "./config/settings.ts";
import { SettingsStore } from "./config/store.ts";
import { windowCache } from "./config/window-cache.ts";
import { type CountLoad, loadCounter } from "./disclosure/usage.ts";
import { createLifetime, type Lifetime } from "./lifetime.ts";
import { type ServerTools, serverTools } from "./mcp/server-tools.ts";
import type { RuntimeOptions } from "./options.ts";
import { homeStorage } from "./storage/home-storage.ts";
import { hostStorage } from "./storage/host-storage.ts";
import type { RuntimeStorage } from "./storage/storage.ts";

/** Where the skills that ship with the sdk are. An app's bundle keeps them at the same distance from its code. */
const BUNDLED_SKILLS = fileURLToPath(new URL("../skills", import.meta.url));

/** The parts of one runtime. No feature imports this: each declares the few parts that it uses. */
export interface Context extends Folders {
  readonly env: Environment;
  /** As of the latest read of the library. `skills.dirs` begins with the host's own folders. */
  readonly settings: Settings;
  readonly trusted: boolean;
  readonly config: SettingsStore;
  readonly host: Pick<RuntimeOptions, "tools" | "systemPrompt" | "approve">;
  readonly library: Library;
  readonly storage: RuntimeStorage;
  readonly servers: ServerTools;
  readonly lifetime: Lifetime;
  readonly warn: Warn;
  readonly countLoad: CountLoad;
  /** The named model, else the runtime's own. Throws, with the way to set one, if there is none. */
  model(name?: string): Model;
  /** Each skill's latest verdict, by its path. */
  verdictsOf(skills: readonly SkillPlace[], view?: LibraryView): Promise<Map<string, VerdictMark>>;
  close(): Promise<void>;
}

export function createContext(options: RuntimeOptions = {}): Context {
  const { env = process.env } = options;
  const warn = onceEach(options.onWarning);
  const library = openLibrary({
    cwd: options.cwd,
    env,
    storage: options.storage,
    settings() {
      const { settings, trust } = config.reload();
      const tools = options.tools ?? context.servers.current;
      const trusted = trust === "trusted";
      const place = settings.otherAgents === false ? undefined : placeOf(context, env, trusted);
      return {
        ...settings.skills,
        trusted,
        watch: options.watch,
        otherRoots: place && otherSkillFolders(place),
        bundled: settings.skills.bundled ? BUNDLED_SKILLS : undefined,
        tools: tools.map((tool) => (typeof tool === "string" ? tool : tool.name)),
      };
    },
    verdictOf: async (skill) => (await context.verdictsOf([skill])).get(skill.path),
    recordOf: async (skill): Promise<RecordedVerdict | undefined> =>
      (await import("@metier/verify")).latestRecord({ library, verdicts: storage.verdicts }, skill),
    usedSkills: async () => (await storage.usage?.read())?.map(({ path }) => path) ?? [],
    onWarning: warn,
  });
  const { folders } = library;
  const { home } = folders;
  const config = new SettingsStore({ ...folders, env }, hostLayer(options, folders), warn);
  warnOfGuardedSettings(config, warn);
  const storage = home ? homeStorage({ ...folders, home }, warn) : hostStorage(options.storage?.sessions);
  const windows = windowCache(home?.metier);
  const lifetime = createLifetime();

  const context: Context = {
    ...folders,
    env,
    get settings() {
      return config.state.settings;
    },
    get trusted() {
      return config.state.trust === "trusted";
    },
    config,
    host: options,
    library,
    storage,
    servers: serverTools(
      () => (options.tools ? {} : config.reload().settings.mcpServers),
      async (signal) => (await import("./mcp/tools.ts")).connectServers(context, signal),
    ),
    lifetime,
    warn,
    countLoad: loadCounter(library.records, storage.usage, warn),
    model(name) {
      const own = typeof options.model === "object" ? options.model : undefined;
      if (own && (name === undefined || name === own.id)) return own;
      return resolveModel(name ?? context.settings.model, context.settings, env, windows);
    },
    async verdictsOf(skills, view) {
      const { verdicts } = storage;
      try {
        const hasEvidence = existsSync(join(folders.projectRoot, ".metier", "evidence"));
        if (!hasEvidence && !(await verdicts.existing())?.entries().length) return new Map();
        return await (await import("@metier/verify")).latestVerdicts({ library, verdicts }, skills, view);
      } catch (error) {
        warn(`Verdicts are not shown, since they cannot be read: ${messageOf(error)}`, "unreadable-verdicts");
        return new Map();
      }
    },
    async close() {
      await lifetime.close();
      await library.close();
      await storage.close();
    },
  };
  return context;
}

function onceEach(onWarning: Warn | undefined): Warn {
  const warned = new Set<string>();
  return (message, code) => {
    if (!warned.has(message)) onWarning?.(message, code);
    warned.add(message);
  };
}

function warnOfGuardedSettings(
  { state: { trust, guarded, settings }, files }: SettingsStore,
  warn: Warn,
): void {
  if (trust === "trusted" || guarded.length === 0) return;
  const cause = trust === "lapsed" ? "have changed since you trusted them" : "need trust";
  const keys = guarded.map(([key]) => key).join(", ");
  warn(
    `${files.project}${settings.mcpJson ? " or .mcp.json" : ""}: these settings ${cause}, and are ignored until you run \`metier trust\`: ${keys}.`,
    "needs-trust",
  );
}

function hostLayer(
  { model, skillsDirs = [], settings = {} }: RuntimeOptions,
  { cwd }: Folders,
): SettingsLayer {
  const dirs = [...skillsDirs, ...(settings.skills?.dirs ?? [])].map((folder) => resolve(cwd, folder));
  return {
    ...settings,
    model: typeof model === "object" ? model.id : (model ?? settings.model),
    skills: { ...settings.skills, dirs: dirs.length > 0 ? dirs : undefined },
  };
}
