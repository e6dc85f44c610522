import { MetierError, type Model } from "@metier/core";
import type { Environment } from "@metier/library";
import { createModel, type WindowCache } from "@metier/providers";
import { BUILT_IN, connectionTo, isHosted, type Provider, providersOf } from "./providers.ts";
import type { Settings } from "./settings.ts";
import { variablesIn } from "./variables.ts";

/** The names that messages and the manual give as examples. A test holds the manual to them. */
export const EXAMPLE_MODELS = {
  openai: "gpt-6-astra",
  anthropic: "anthropic:claude-sonnet-5-6",
  ollama: "ollama:qwen3",
};

const NO_MODEL = `No model is set. Choose one:
  OpenAI     export OPENAI_API_KEY=… METIER_MODEL=${EXAMPLE_MODELS.openai}
  Anthropic  export ANTHROPIC_API_KEY=… METIER_MODEL=${EXAMPLE_MODELS.anthropic}
  Ollama     export METIER_MODEL=${EXAMPLE_MODELS.ollama}
  llama.cpp  export OPENAI_BASE_URL=http://localhost:8080/v1 METIER_MODEL=local  (start llama-server with --jinja)
To keep the choice, run: metier config set model <name>
Or run metier, which lists each provider's own models.`;

/** Every variable that may hold a model's key, or goes into a provider's header. */
export function keyNames({ providers }: Pick<Settings, "providers">): string[] {
  return [...Object.values(BUILT_IN), ...Object.values(providers)].flatMap(({ apiKeyEnv, headers = {} }) => [
    ...(apiKeyEnv ? [apiKeyEnv] : []),
    ...Object.values(headers).flatMap(variablesIn),
  ]);
}

/** The model that `provider:model`, or a bare name for `openai`, stands for. */
export function resolveModel(
  name: string | undefined,
  settings: Pick<Settings, "providers" | "contextWindow" | "reasoning">,
  env: Environment,
  windowCache?: WindowCache,
): Model {
  if (!name) throw new MetierError("no-model", NO_MODEL);
  const { provider, model } = splitName(name, providersOf(settings, env));
  return createModel({
    ...connectionTo(provider, env),
    id: `${provider.name}:${model}`,
    model,
    contextWindow: provider.contextWindow ?? settings.contextWindow,
    reasoning: settings.reasoning,
    windowCache,
  });
}

export function splitName(name: string, providers: Provider[]): { provider: Provider; model: string } {
  const named = providers.find((provider) => name.startsWith(`${provider.name}:`));
  const provider = named ?? providers.find((candidate) => candidate.name === "openai");
  const model = named ? name.slice(named.name.length + 1) : name;
  // Local models have colons in their names, as in qwen3:8b, but a mistyped provider must not send a prompt to OpenAI.
  const mistyped = !named && provider && isHosted(provider) && /^(?!ft:)[^:]+:/.test(name);
  if (provider && model && !mistyped) return { provider, model };
  const known = providers.map((candidate) => candidate.name).join(", ");
  throw new MetierError("unknown-provider", `"${name}" is not provider:model. The providers are: ${known}.`);
}
