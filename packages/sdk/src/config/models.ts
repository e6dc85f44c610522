import { MetierError, type Model } from "@metier/core";
import type { Environment } from "@metier/library";
import { anthropicModel, openaiModel } from "@metier/providers";
import type { ProviderSettings, Settings } from "./settings.ts";

const HOSTED = {
  openai: { baseUrl: "https://api.openai.com/v1", apiKeyEnv: "OPENAI_API_KEY" },
  anthropic: { baseUrl: "https://api.anthropic.com", apiKeyEnv: "ANTHROPIC_API_KEY", api: "anthropic" },
} satisfies Record<string, ProviderSettings>;
const BUILT_IN: Record<string, ProviderSettings> = {
  ...HOSTED,
  ollama: { baseUrl: "http://localhost:11434/v1" },
};

const NO_MODEL = `No model is set. Choose one:
  OpenAI     export OPENAI_API_KEY=… METIER_MODEL=gpt-5
  Anthropic  export ANTHROPIC_API_KEY=… METIER_MODEL=anthropic:claude-sonnet-5-6
  Ollama     export METIER_MODEL=ollama:qwen3
  llama.cpp  export OPENAI_BASE_URL=http://localhost:8080/v1 METIER_MODEL=local  (start llama-server with --jinja)
To keep the choice, run: metier config set model <name>`;

/** A provider as it applies. It never holds the key itself. */
export interface Provider extends ProviderSettings {
  name: string;
  baseUrl: string;
  api: "openai" | "anthropic";
  hasKey: boolean;
}

/** The built-in providers and the user's own. */
export function providersOf(settings: Settings, env: Environment): Provider[] {
  return Object.keys({ ...BUILT_IN, ...settings.providers }).map((name) => {
    const given = { ...BUILT_IN[name], ...settings.providers[name] };
    const baseUrl = (name === "openai" && env.OPENAI_BASE_URL?.trim()) || (given.baseUrl ?? "");
    return { ...given, name, baseUrl, api: given.api ?? "openai", hasKey: Boolean(keyOf(given, env)) };
  });
}

/** Every variable that may hold a model's key. */
export function keyNames({ providers }: Settings): string[] {
  return [...Object.values(BUILT_IN), ...Object.values(providers)].flatMap(
    ({ apiKeyEnv }) => apiKeyEnv ?? [],
  );
}

export function keyOf({ apiKeyEnv }: ProviderSettings, env: Environment): string | undefined {
  return (apiKeyEnv && env[apiKeyEnv]?.trim()) || undefined;
}

/** The model that `provider:model`, or a bare name for `openai`, stands for. */
export function resolveModel(name: string | undefined, settings: Settings, env: Environment): Model {
  if (!name) throw new MetierError("no-model", NO_MODEL);
  const { provider, model } = splitName(name, providersOf(settings, env));
  checkReachable(provider);
  const options = {
    id: `${provider.name}:${model}`,
    model,
    baseUrl: provider.baseUrl,
    apiKey: keyOf(provider, env),
    keyName: provider.apiKeyEnv,
    idleTimeoutMs: provider.timeout && provider.timeout * 1000,
    contextWindow: (env.METIER_CONTEXT_WINDOW ? undefined : provider.contextWindow) ?? settings.contextWindow,
  };
  return provider.api === "anthropic" ? anthropicModel(options) : openaiModel(options);
}

export function checkReachable(provider: Provider): void {
  const { name, baseUrl, apiKeyEnv, hasKey } = provider;
  if (!/^https?:\/\/[^/\s]/i.test(baseUrl)) {
    const key = name === "openai" ? "OPENAI_BASE_URL" : `providers.${name}.baseUrl`;
    throw new MetierError("bad-setting", `${key} must be an address, such as http://localhost:8080/v1.`);
  }
  if (isHosted(provider) && !hasKey)
    throw new MetierError(
      "no-key",
      `The provider ${name} needs a key. Set ${apiKeyEnv ?? `providers.${name}.apiKeyEnv`}.`,
    );
}

function splitName(name: string, providers: Provider[]): { provider: Provider; model: string } {
  const named = providers.find((provider) => name.startsWith(`${provider.name}:`));
  const provider = named ?? providers.find((candidate) => candidate.name === "openai");
  const model = named ? name.slice(named.name.length + 1) : name;
  // Local models have colons in their names, as in qwen3:8b, but a mistyped provider must not send a prompt to OpenAI.
  const mistyped = !named && provider && isHosted(provider) && /^(?!ft:)[^:]+:/.test(name);
  if (provider && model && !mistyped) return { provider, model };
  const known = providers.map((candidate) => candidate.name).join(", ");
  throw new MetierError("unknown-provider", `"${name}" is not provider:model. The providers are: ${known}.`);
}

function isHosted({ baseUrl }: Provider): boolean {
  return Object.values(HOSTED).some((hosted) => hosted.baseUrl === baseUrl);
}
