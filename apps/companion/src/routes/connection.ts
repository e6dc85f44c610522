import { type ConfigReport, MetierError, type ProviderPlan } from "@metier/sdk";
import * as z from "zod";
import type { Companion } from "../companion.ts";

/** A provider as a person has filled it in. Without a key, the one that it has stays. */
export const connectionSchema = z.object({
  provider: z.string().regex(/^[^.:]+$/, "must be a provider's name"),
  baseUrl: z.string().trim(),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, "has a space or a character that no key has; copy it again")
    .optional(),
});

type Connection = z.infer<typeof connectionSchema>;
type Provider = ConfigReport["providers"][number];

/** What the page may know of a provider: where its key comes from, and never the key. */
export interface ProviderView {
  name: string;
  baseUrl: string;
  fixedAddress: boolean;
  keyVariable?: string;
  key: "environment" | "saved" | "none";
}

export function providerView({ launchEnv }: Pick<Companion, "launchEnv">, provider: Provider): ProviderView {
  const { name, baseUrl, apiKeyEnv, hasKey, fixedAddress = false } = provider;
  const inherited = Boolean(apiKeyEnv && launchEnv[apiKeyEnv]);
  const key = inherited ? "environment" : hasKey ? "saved" : "none";
  return { name, baseUrl, fixedAddress: fixedAddress || inherited, keyVariable: apiKeyEnv, key };
}

/** Asks the endpoint for its models, and saves nothing. */
export async function testConnection(companion: Companion, connection: Connection): Promise<string[]> {
  const { plan, variable, key } = await planConnection(companion, connection);
  return companion.workspace.runtime.config.listModels({ ...plan, apiKeyEnv: variable }, { key });
}

/** Saves the provider, its key and the model. Resolves to whether `skills.router` would help that model. */
export async function saveConnection(
  companion: Companion,
  connection: Connection,
  model: string,
): Promise<boolean> {
  const { config } = companion.workspace.runtime;
  const { plan, variable, key } = await planConnection(companion, connection);
  if (plan.needsKey && !key) throw new MetierError("no-key", `The provider ${plan.name} needs a key.`);
  if (plan.isNewAddress) companion.setKey(variable, undefined);
  await config.saveProvider(connection.key ? { ...plan, apiKeyEnv: variable } : plan);
  if (connection.key) companion.setKey(variable, connection.key);
  await config.set("model", `${plan.name}:${model}`);
  return config.suggestsRouter(`${plan.name}:${model}`);
}

/** A key that is typed into the app is kept under a variable of the provider's own, unless it names one already. */
async function planConnection(
  companion: Companion,
  { provider: name, baseUrl, key }: Connection,
): Promise<{ plan: ProviderPlan; variable: string; key: string }> {
  const { config } = companion.workspace.runtime;
  const plan = await config.planProvider(baseUrl, name);
  const known = (await config.show()).providers.find((provider) => provider.name === name);
  if (plan.isNewAddress && known && providerView(companion, known).fixedAddress)
    throw new MetierError("fixed-address", `The address of ${name} cannot be changed here. Choose Custom.`);
  const variable = plan.apiKeyEnv ?? `METIER_${name.toUpperCase().replace(/\W/g, "_")}_API_KEY`;
  return { plan, variable, key: key || (plan.apiKeyEnv && companion.env[variable]) || "" };
}
