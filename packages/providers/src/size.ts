import { fieldsOf, listOf, numberOf, textOf } from "./json.ts";
import type { Api, Server } from "./options.ts";
import { isLocal } from "./request/address.ts";
import { fetchModelList } from "./request/model-list.ts";
import { createTransport, fetchJson } from "./request/transport.ts";

const MOST_PARAMETERS = 4.5e9;
const TIMEOUT_MS = 2000;

/** Whether a model on this machine or network has about four billion parameters or fewer, as its name or its server says. */
export async function isSmallLocalModel(server: Server & { api: Api; model: string }): Promise<boolean> {
  if (!isLocal(server.baseUrl)) return false;
  const parameters = sizeIn(server.model) ?? (await askSize(server).catch(() => undefined));
  return parameters !== undefined && parameters <= MOST_PARAMETERS;
}

async function askSize(server: Server & { api: Api; model: string }): Promise<number | undefined> {
  const transport = createTransport(server, server.api);
  const options = { signal: AbortSignal.timeout(TIMEOUT_MS) };
  const models = await fetchModelList(transport, server.api, options);
  // llama.cpp serves its one model under any name.
  const entry = models.length === 1 ? models[0] : models.find(({ id }) => id === server.model);
  const counted = numberOf(fieldsOf(entry?.meta).n_params);
  if (counted) return counted;
  const pulled = listOf(fieldsOf(await fetchJson(transport, `${transport.host}/api/tags`, options)).models);
  const tagged = pulled.find(({ name }) => name === server.model || name === `${server.model}:latest`);
  return sizeIn(textOf(fieldsOf(tagged?.details).parameter_size));
}

/** The size in "qwen3:0.6b" or "granite-4.0-350m". The "1M" of a name is its window. */
function sizeIn(name: string): number | undefined {
  const [, billions, millions] =
    /(?<![a-z\d.])(?:(\d+(?:\.\d+)?)b|(\d{2,3}(?:\.\d+)?)m)(?![a-z])/i.exec(name) ?? [];
  return Number(billions) * 1e9 || Number(millions) * 1e6 || undefined;
}
