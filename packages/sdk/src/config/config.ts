import { MetierError } from "@metier/core";
import type { Environment } from "@metier/library";
import { listModels } from "@metier/providers";
import { maskSecrets } from "@metier/skills";
import { checkReachable, keyOf, type Provider, providersOf } from "./models.ts";
import { flatten, type Settings } from "./settings.ts";
import type { SettingSource, SettingsScope, SettingsStore } from "./store.ts";
import { trustDigest } from "./trust.ts";

const SECRET_KEY = /^mcpServers\..+\.(?:env|headers)\./;
const CONNECTION_TIMEOUT_MS = 10_000;

/** A setting by its dotted key. What may be a server's credential is masked. */
export interface SettingEntry {
  key: string;
  value: unknown;
  source: SettingSource;
}

/** Whether the project's own settings and skills count in full. */
export interface Trust {
  status: "trusted" | "untrusted" | "lapsed";
  /** The project's settings that need trust, in full but for credentials. */
  settings: { key: string; value: unknown }[];
  /** Names these settings, for `trust`. */
  digest: string;
}

/** Everything that is in force, safe to show. */
export interface ConfigReport {
  projectRoot: string;
  files: Partial<Record<SettingsScope, string>>;
  settings: SettingEntry[];
  providers: Provider[];
  trust: Trust;
  /** Approvals that the user gave for this project for good. */
  grants: string[];
}

/** Settings, providers and trust. */
export interface Config {
  show(): Promise<ConfigReport>;
  /** Sets a dotted key, or removes it if `value` is undefined. Resolves to the file. A wrong value writes nothing. */
  set(key: string, value: unknown, scope?: SettingsScope): Promise<string>;
  /** Trusts the project with the settings that were shown under `digest`, if they are still the same. */
  trust(digest: string): Promise<void>;
  /** Withdraws trust, and the project's lasting grants. */
  distrust(): Promise<void>;
  /** Asks a provider for its models, which also tests the connection. */
  listModels(provider: string, options?: { signal?: AbortSignal }): Promise<string[]>;
}

export function createConfig({
  config,
  env,
  projectRoot,
}: {
  config: SettingsStore;
  env: Environment;
  projectRoot: string;
}): Config {
  const sourceOf = (key: string): SettingSource =>
    config.state.layers.findLast(([, layer]) => new Map(flatten(layer)).has(key))?.[0] ?? "default";
  const entries = (settings: Settings): SettingEntry[] =>
    flatten(settings).map(([key, value]) => ({
      key,
      value: SECRET_KEY.test(key) ? "••••" : value,
      source: sourceOf(key),
    }));

  return {
    async show() {
      const { settings, guarded, trust: status, record } = config.reload();
      const trust = {
        status,
        settings: guarded.map(([key, value]) => ({ key, value: withoutSecrets(key, value) })),
        digest: trustDigest(guarded),
      };
      const providers = providersOf(settings, env);
      return {
        projectRoot,
        files: config.files,
        settings: entries(settings),
        providers,
        trust,
        grants: record.grants,
      };
    },
    set: (key, value, scope = "user") => config.write(scope, key, value),
    async trust(digest) {
      if (digest !== trustDigest(config.reload().guarded))
        throw new MetierError(
          "changed",
          "The project's settings have changed since they were shown. Look again.",
        );
      await config.remember(() => ({ trusted: digest }));
    },
    distrust: () => config.remember(() => ({ trusted: undefined, grants: [] })),
    async listModels(name, { signal = AbortSignal.timeout(CONNECTION_TIMEOUT_MS) } = {}) {
      const provider = providersOf(config.reload().settings, env).find(
        (candidate) => candidate.name === name,
      );
      if (!provider)
        throw new MetierError("unknown-provider", `There is no provider "${name}". Add it to providers.`);
      checkReachable(provider);
      return listModels(
        {
          api: provider.api,
          baseUrl: provider.baseUrl,
          apiKey: keyOf(provider, env),
          keyName: provider.apiKeyEnv,
        },
        signal,
      );
    },
  };
}

// A credential may be known only by the name before it.
function withoutSecrets(key: string, value: unknown): unknown {
  return JSON.parse(maskSecrets(JSON.stringify({ [key]: value })))[key];
}
