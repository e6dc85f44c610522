import { MetierError } from "@metier/core";
import type { Environment } from "@metier/library";
import { count } from "./schema.ts";
import type { ProviderSettings, Settings, SettingsLayer } from "./settings.ts";

/** The variables that give a built-in provider another address. */
export const BASE_URL_VARIABLES = new Map([
  ["openai", "OPENAI_BASE_URL"],
  ["anthropic", "ANTHROPIC_BASE_URL"],
]);

export function environmentLayer(env: Environment): SettingsLayer {
  const window = env.METIER_CONTEXT_WINDOW ? count(256).safeParse(env.METIER_CONTEXT_WINDOW) : undefined;
  if (window?.error)
    throw new MetierError("bad-setting", `METIER_CONTEXT_WINDOW ${window.error.issues[0]?.message}.`);
  return { model: env.METIER_MODEL?.trim() || undefined, contextWindow: window?.data };
}

/**
 * The provider settings that environment variables override, unless the host set them. They cannot be
 * an ordinary layer, which replaces a provider whole.
 */
export function providerOverrides(
  settings: Settings,
  host: SettingsLayer,
  env: Environment,
): Settings["providers"] {
  const names = new Set([...BASE_URL_VARIABLES.keys(), ...Object.keys(settings.providers)]);
  const overrides = [...names].map((name): [string, ProviderSettings] => {
    const hosts = host.providers?.[name];
    const variable = BASE_URL_VARIABLES.get(name);
    const baseUrl = variable && !hosts?.baseUrl && env[variable]?.trim();
    const window =
      env.METIER_CONTEXT_WINDOW && !hosts?.contextWindow && settings.providers[name]?.contextWindow;
    return [name, { ...(baseUrl && { baseUrl }), ...(window && { contextWindow: settings.contextWindow }) }];
  });
  return Object.fromEntries(overrides.filter(([, values]) => Object.keys(values).length > 0));
}

/** The proxy that the environment names for an address. As in curl, a variable's name in lower case comes first. */
export function proxyFor(baseUrl: string, env: Environment): { url: string; except?: string } | undefined {
  const read = (name: string) => env[name.toLowerCase()]?.trim() || env[name]?.trim();
  const url = read(/^https:/i.test(baseUrl) ? "HTTPS_PROXY" : "HTTP_PROXY");
  return url ? { url, except: read("NO_PROXY") } : undefined;
}
