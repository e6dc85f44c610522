import { type ConfigReport, describeError, type ProviderPlan, type Runtime } from "@metier/sdk";
import { plain } from "../terminal/text.ts";
import { note, warning } from "./entries.ts";
import type { Choice, View } from "./view.ts";

type Provider = ConfigReport["providers"][number];

const LOCAL_SERVER = "http://localhost:8080/v1";
const LIST_TIMEOUT_MS = 10_000;

/** Asks for a provider, its endpoint and a model. Resolves to `provider:model`, or to nothing if the user backs out. */
export async function chooseModel(runtime: Runtime, view: View): Promise<string | undefined> {
  const { providers } = await runtime.config.show();
  const picked = await view.choose<Provider | "other">("Which provider?", [
    ...providers.map(providerChoice),
    { value: "other", label: "another server", description: "llama.cpp, vLLM, LM Studio, OpenRouter, …" },
  ]);
  if (!picked) return undefined;
  const provider = await setUpProvider(runtime, view, picked);
  const model = provider && (await askModel(runtime, view, provider));
  return model ? `${provider}:${model}` : undefined;
}

function providerChoice(provider: Provider): Choice<Provider> {
  const { name, baseUrl, apiKeyEnv, hasKey } = provider;
  const key = apiKeyEnv ? ` (${apiKeyEnv} is ${hasKey ? "set" : "not set"})` : "";
  return { value: provider, label: plain(name), description: plain(baseUrl + key) };
}

/** Asks where a provider is, and saves that. One with credentials keeps its address. Resolves to its name. */
async function setUpProvider(
  { config }: Runtime,
  view: View,
  picked: Provider | "other",
): Promise<string | undefined> {
  const known = picked === "other" ? undefined : picked;
  if (known?.fixedAddress || known?.apiKeyEnv || known?.headers) return known.name;
  const plan = await askEndpoint(config, view, known);
  if (!plan) return undefined;
  const keyName = !known && plan.baseUrl.startsWith("https:") ? await askKeyName(view) : "";
  if (keyName === undefined) return undefined;
  await config.saveProvider({ ...plan, apiKeyEnv: keyName || plan.apiKeyEnv });
  return plan.name;
}

async function askEndpoint(
  config: Runtime["config"],
  view: View,
  known?: Provider,
): Promise<ProviderPlan | undefined> {
  const typed = await view.ask("Its endpoint?", known ? plain(known.baseUrl) : LOCAL_SERVER);
  if (typed === undefined) return undefined;
  return config.planProvider(typed, known?.name).catch((error) => {
    view.print(warning(describeError(error).message));
    return askEndpoint(config, view, known);
  });
}

async function askKeyName(view: View): Promise<string | undefined> {
  const typed = (await view.ask("Which environment variable holds its key? (Enter for none)"))?.replace(
    /^\$/,
    "",
  );
  if (!typed || /^[A-Z_][A-Z\d_]*$/.test(typed)) return typed;
  view.print(warning("Give the variable's name, such as OPENROUTER_API_KEY. A key itself is never saved."));
  return askKeyName(view);
}

async function askModel({ config }: Runtime, view: View, provider: string): Promise<string | undefined> {
  const models = await view.work(`Asking ${plain(provider)} for its models`, async (signal) => {
    try {
      return await config.listModels(provider, {
        signal: AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]),
      });
    } catch (error) {
      view.print(signal.aborted ? note("Interrupted.") : warning(describeError(error).message));
      return [];
    }
  });
  const choices = models.map((model) => ({ value: model, label: plain(model) }));
  const picked =
    choices.length > 0
      ? await view.choose("Which model?", [...choices, { value: "", label: "another model" }])
      : "";
  return picked === "" ? view.ask("The model's name?") : picked;
}

/** Tells the user of a small local model about the router, which is off by default. */
export async function suggestRouter({ config }: Runtime, view: View, model: string): Promise<void> {
  if (!(await config.suggestsRouter(model))) return;
  view.print(
    note(
      "A model this small seldom picks a skill by itself. To have one picked before each turn: metier config set skills.router true",
    ),
  );
}
