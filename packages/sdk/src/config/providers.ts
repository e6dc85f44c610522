import { MetierError } from "@metier/core";
import type { Environment } from "@metier/library";
import type { Api, ModelOptions } from "@metier/providers";
import { BASE_URL_VARIABLES, proxyFor } from "./environment.ts";
import type { ProviderSettings, Settings } from "./settings.ts";
import { fillVariables } from "./variables.ts";

export const BUILT_IN: Record<string, ProviderSettings> = {
  openai: { baseUrl: "https://api.openai.com/v1", apiKeyEnv: "OPENAI_API_KEY" },
  anthropic: { baseUrl: "https://api.anthropic.com", apiKeyEnv: "ANTHROPIC_API_KEY", api: "anthropic" },
  ollama: { baseUrl: "http://localhost:11434/v1" },
};

const OPENAI = /^https:\/\/(?:\w+\.)?api\.openai\.com(?:[/?]|$)/i;
const ANTHROPIC = /^https:\/\/api\.anthropic\.com(?:[/?]|$)/i;

/** A provider as it applies. It never holds the key itself. */
export interface Provider extends ProviderSettings {
  name: string;
  baseUrl: string;
  api: Api;
  hasKey: boolean;
}

/** The built-in providers and the user's own. */
export function providersOf(settings: Pick<Settings, "providers">, env: Environment): Provider[] {
  return Object.keys({ ...BUILT_IN, ...settings.providers }).map((name) =>
    toProvider(name, { ...BUILT_IN[name], ...settings.providers[name] }, env),
  );
}

export function toProvider(name: string, given: ProviderSettings, env: Environment): Provider {
  const { baseUrl = "" } = given;
  const api = given.api ?? (OPENAI.test(baseUrl) ? "responses" : "openai");
  return { ...given, name, baseUrl, api, hasKey: Boolean(keyOf(given, env)) };
}

/** Whether this is OpenAI's or Anthropic's own address. */
export function isHosted({ baseUrl }: { baseUrl: string }): boolean {
  return OPENAI.test(baseUrl) || ANTHROPIC.test(baseUrl);
}

/** All that a request to a provider needs, its secrets included. Throws if its address, key or headers cannot work. */
export function connectionTo(
  provider: Provider,
  env: Environment,
): Omit<ModelOptions, "id" | "model"> & { api: Api } {
  const { name, api, baseUrl, apiKeyEnv, timeout } = provider;
  if (!/^https?:\/\/[^/\s]/i.test(baseUrl)) {
    const variable = BASE_URL_VARIABLES.get(name);
    const key = variable && env[variable]?.trim() === baseUrl ? variable : `providers.${name}.baseUrl`;
    throw new MetierError("bad-setting", `${key} must be an address, such as http://localhost:8080/v1.`);
  }
  const apiKey = keyOf(provider, env);
  const headers = headersOf(provider, env);
  if (
    isHosted(provider) &&
    !apiKey &&
    !Object.keys(headers).some((header) => /^(?:authorization|x-api-key)$/i.test(header))
  )
    throw new MetierError(
      "no-key",
      `The provider ${name} needs a key. Set ${apiKeyEnv ?? `providers.${name}.apiKeyEnv`}.`,
    );
  const proxy = proxyFor(baseUrl, env);
  return {
    api,
    baseUrl,
    apiKey,
    keyName: apiKeyEnv,
    headers,
    proxy,
    idleTimeoutMs: timeout && timeout * 1000,
  };
}

function keyOf({ apiKeyEnv }: ProviderSettings, env: Environment): string | undefined {
  return (apiKeyEnv && env[apiKeyEnv]?.trim()) || undefined;
}

function headersOf({ name, headers = {} }: Provider, env: Environment): Record<string, string> {
  const filled = Object.entries(headers).map(([header, text]) => {
    const key = `providers.${name}.headers.${header}`;
    const unset = (variable: string) =>
      new MetierError("no-key", `${key} uses ${variable}, which is not set.`);
    const value = fillVariables(text, env, unset).trim();
    if (/[^\t -~]/.test(value))
      throw new MetierError(
        "bad-setting",
        `${key} holds a character that a header cannot, such as a line break or a curly quotation mark.`,
      );
    return [header, value];
  });
  // A blank header is refused by servers that would do without it.
  return Object.fromEntries(filled.filter(([, value]) => value));
}
