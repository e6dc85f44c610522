import { MetierError } from "@metier/core";
import type { Environment } from "@metier/library";
import { MASK, maskAddress, parseEndpoint } from "./endpoint.ts";
import { BASE_URL_VARIABLES } from "./environment.ts";
import { isHosted, type Provider, providersOf, toProvider } from "./providers.ts";
import type { SettingsStore } from "./store.ts";

/** A provider that a person is setting up, not yet saved. */
export interface ProviderPlan {
  name: string;
  baseUrl: string;
  /** The variable that holds its key. At a new address there is none, until the host gives one. */
  apiKeyEnv?: string;
  /** The provider is new, or moves. Its old key and headers do not go there. */
  isNewAddress: boolean;
  /** It is OpenAI or Anthropic, which answer nobody without a key. */
  needsKey: boolean;
}

/**
 * Whether set-up must leave a provider's address alone: OpenAI's and Anthropic's keys are for their own, and a change
 * to the user's file would not count against a stronger source.
 */
export function hasFixedAddress({ state }: SettingsStore, name: string): boolean {
  const isOverridden = state.layers.some(
    ([source, { providers }]) => source !== "user" && source !== "environment" && providers?.[name],
  );
  return BASE_URL_VARIABLES.has(name) || isOverridden;
}

/** Reads a typed address. Without a name, it is the provider that has that address already, or one named for its host. */
export function planProvider(
  store: SettingsStore,
  env: Environment,
  address: string,
  name?: string,
): ProviderPlan {
  const providers = providersOf(store.reload().settings, env);
  // A form sends back the address as it was shown.
  const shown = providers.find((each) => each.name === name && maskAddress(each.baseUrl) === address.trim());
  if (!shown && address.includes(MASK))
    throw new MetierError(
      "bad-request",
      `The saved password does not follow to a new address. Type it in place of ${MASK}.`,
    );
  const url = parseEndpoint(shown?.baseUrl ?? address.trim());
  if (!url) throw new MetierError("bad-request", "That is not an address, such as http://localhost:8080/v1.");
  const same = providers.find(
    (provider) =>
      parseEndpoint(provider.baseUrl)?.href === url.href &&
      // An address that only a variable gives would be gone in the next shell.
      (name ? provider.name === name : isHosted(provider) || !BASE_URL_VARIABLES.has(provider.name)),
  );
  if (same) {
    const { baseUrl, apiKeyEnv } = same;
    return { name: same.name, baseUrl, apiKeyEnv, isNewAddress: false, needsKey: isHosted(same) };
  }
  if (name && hasFixedAddress(store, name))
    throw new MetierError(
      "fixed-address",
      `The address of ${name} cannot be changed here. Add another provider.`,
    );
  const baseUrl = url.href;
  return {
    name: name ?? freeName(url, providers),
    baseUrl,
    isNewAddress: true,
    needsKey: isHosted({ baseUrl }),
  };
}

/** The provider that saving a plan would give. */
export function plannedProvider(store: SettingsStore, env: Environment, plan: ProviderPlan): Provider {
  const { name, baseUrl, apiKeyEnv } = plan;
  const saved = providersOf(store.state.settings, env).find((provider) => provider.name === name);
  const kept = saved?.baseUrl === baseUrl ? saved : { api: store.state.settings.providers[name]?.api };
  return toProvider(name, { ...kept, baseUrl, apiKeyEnv }, env);
}

/** Writes what a plan changes to the user's file. The old credentials go first, so that they never meet the new address. */
export async function saveProvider(
  store: SettingsStore,
  env: Environment,
  plan: ProviderPlan,
): Promise<void> {
  const { name, baseUrl, apiKeyEnv } = plan;
  const saved = providersOf(store.reload().settings, env).find((provider) => provider.name === name);
  const write = (key: string, value: unknown) => store.write("user", `providers.${name}.${key}`, value);
  const moves = saved?.baseUrl !== baseUrl;
  if (moves && saved?.headers) await write("headers", undefined);
  if (moves && saved?.apiKeyEnv) await write("apiKeyEnv", undefined);
  if (moves) await write("baseUrl", baseUrl);
  if (apiKeyEnv && (moves || apiKeyEnv !== saved?.apiKeyEnv)) await write("apiKeyEnv", apiKeyEnv);
}

function freeName({ hostname }: URL, providers: Provider[]): string {
  const stem = /([a-z][\w-]*)\.[a-z]+$/.exec(hostname)?.[1] ?? "local";
  const isTaken = (name: string): boolean => providers.some((provider) => provider.name === name);
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}${number}`;
  return name;
}
