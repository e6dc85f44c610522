import type { Environment } from "@metier/library";
import { maskSecrets } from "@metier/skills";
import { MASK, maskAddress } from "./endpoint.ts";
import { type Provider, providersOf } from "./providers.ts";
import { flatten } from "./settings.ts";
import { hasFixedAddress } from "./setup.ts";
import type { SettingSource, SettingsScope, SettingsStore } from "./store.ts";
import { trustDigest } from "./trust.ts";
import { variablesIn } from "./variables.ts";

const PROVIDER_HEADER = /^providers\..+\.headers\./;
const SERVER_SECRET = /^mcpServers\..+\.(?:env|headers)\./;

/** A setting by its dotted key. What may be a credential is masked. */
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
  /** A hash of these settings, for `trust`. */
  digest: string;
}

/** Everything that is in force, safe to show. */
export interface ConfigReport {
  projectRoot: string;
  files: Partial<Record<SettingsScope, string>>;
  settings: SettingEntry[];
  /** `fixedAddress` is true where set-up may not give the provider another. */
  providers: (Provider & { fixedAddress?: boolean })[];
  trust: Trust;
  /** Approvals that the user gave for this project for good. */
  grants: string[];
}

export function reportOf(store: SettingsStore, env: Environment, projectRoot: string): ConfigReport {
  const { settings, layers, guarded, trust: status, record } = store.reload();
  const sourceOf = (key: string): SettingSource =>
    layers.findLast(([, layer]) => new Map(flatten(layer)).has(key))?.[0] ?? "default";
  return {
    projectRoot,
    files: store.files,
    settings: flatten(settings).map(([key, value]) => ({
      key,
      value: SERVER_SECRET.test(key) || PROVIDER_HEADER.test(key) ? MASK : withoutPassword(value),
      source: sourceOf(key),
    })),
    providers: providersOf(settings, env).map(({ headers, ...provider }) => ({
      ...provider,
      baseUrl: maskAddress(provider.baseUrl),
      ...(headers && { headers: Object.fromEntries(Object.keys(headers).map((name) => [name, MASK])) }),
      fixedAddress: hasFixedAddress(store, provider.name),
    })),
    trust: {
      status,
      settings: guarded.map(([key, value]) => ({ key, value: withoutSecrets(key, value) })),
      digest: trustDigest(guarded),
    },
    grants: record.grants,
  };
}

function withoutSecrets(key: string, value: unknown): unknown {
  // Whoever trusts a project must see which of their variables it would send.
  if (PROVIDER_HEADER.test(key))
    return [MASK, ...variablesIn(String(value)).map((name) => `\${${name}}`)].join(" ");
  // A credential may be known only by the name before it.
  return JSON.parse(maskSecrets(JSON.stringify({ [key]: withoutPassword(value) })))[key];
}

function withoutPassword(value: unknown): unknown {
  return typeof value === "string" ? maskAddress(value) : value;
}
