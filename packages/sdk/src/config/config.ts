import { MetierError } from "@metier/core";
import type { Environment } from "@metier/library";
import { isSmallLocalModel, listModels } from "@metier/providers";
import { splitName } from "./models.ts";
import { connectionTo, type Provider, providersOf } from "./providers.ts";
import { type ConfigReport, reportOf } from "./report.ts";
import { type ProviderPlan, plannedProvider, planProvider, saveProvider } from "./setup.ts";
import type { SettingsScope, SettingsStore } from "./store.ts";
import { trustDigest } from "./trust.ts";

export type { ConfigReport };

const CONNECTION_TIMEOUT_MS = 10_000;

/** Settings, providers and trust. */
export interface Config {
  show(): Promise<ConfigReport>;
  /** Sets a dotted key, or removes it if `value` is undefined. Resolves to the file. A wrong value writes nothing. */
  set(key: string, value: unknown, scope?: SettingsScope): Promise<string>;
  /** Trusts the project with the settings that were shown under `digest`, if they are still the same. */
  trust(digest: string): Promise<void>;
  /** Withdraws trust, and the project's lasting grants. */
  distrust(): Promise<void>;
  /** Asks a saved or a planned provider for its models, which also tests the connection. `key` stands in for its variable's value. */
  listModels(
    provider: string | ProviderPlan,
    options?: { signal?: AbortSignal; key?: string },
  ): Promise<string[]>;
  /** Reads an address as a person types it, for the named provider or a new one. Saves nothing. */
  planProvider(address: string, name?: string): Promise<ProviderPlan>;
  /** Saves a planned provider in the user's file. */
  saveProvider(plan: ProviderPlan): Promise<void>;
  /** Whether to suggest `skills.router` for a model: it is small and local, and no file or host has set that. */
  suggestsRouter(model: string): Promise<boolean>;
}

interface Sources {
  config: SettingsStore;
  env: Environment;
  projectRoot: string;
}

export function createConfig({ config: store, env, projectRoot }: Sources): Config {
  function savedProvider(name: string): Provider {
    const provider = providersOf(store.reload().settings, env).find((each) => each.name === name);
    if (provider) return provider;
    throw new MetierError("unknown-provider", `There is no provider "${name}". Add it to providers.`);
  }

  return {
    show: async () => reportOf(store, env, projectRoot),
    set: (key, value, scope = "user") => store.write(scope, key, value),
    async trust(digest) {
      if (digest !== trustDigest(store.reload().guarded))
        throw new MetierError(
          "changed",
          "The project's settings have changed since they were shown. Look again.",
        );
      await store.remember(() => ({ trusted: digest }));
    },
    distrust: () => store.remember(() => ({ trusted: undefined, grants: [] })),
    async listModels(given, { signal = AbortSignal.timeout(CONNECTION_TIMEOUT_MS), key } = {}) {
      const provider = typeof given === "string" ? savedProvider(given) : plannedProvider(store, env, given);
      const withKey = provider.apiKeyEnv && key !== undefined ? { ...env, [provider.apiKeyEnv]: key } : env;
      return listModels(connectionTo(provider, withKey), signal);
    },
    planProvider: async (address, name) => planProvider(store, env, address, name),
    saveProvider: (plan) => saveProvider(store, env, plan),
    async suggestsRouter(name) {
      const { settings, layers } = store.reload();
      if (layers.some(([, { skills }]) => skills?.router !== undefined)) return false;
      try {
        const { provider, model } = splitName(name, providersOf(settings, env));
        return await isSmallLocalModel({ ...connectionTo(provider, env), model });
      } catch (error) {
        // Using the model reports what is wrong with it.
        if (error instanceof MetierError) return false;
        throw error;
      }
    },
  };
}
