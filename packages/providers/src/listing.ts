import { ModelError } from "@metier/core";
import { textOf } from "./json.ts";
import type { Api, ModelOptions, Server } from "./options.ts";
import { explain } from "./request/explain.ts";
import { failureOf } from "./request/failure.ts";
import { fetchModelList } from "./request/model-list.ts";
import { createTransport } from "./request/transport.ts";

const LIST_TIMEOUT_MS = 10_000;
const HINT_TIMEOUT_MS = 3000;
const NAMES_SHOWN = 15;

/** The names of the models that a server offers, sorted. Throws a `ModelError`, without retrying. */
export async function listModels(server: Server & { api: Api }, signal?: AbortSignal): Promise<string[]> {
  const transport = createTransport(
    { ...server, idleTimeoutMs: server.idleTimeoutMs ?? LIST_TIMEOUT_MS },
    server.api,
  );
  try {
    const models = await fetchModelList(transport, server.api, { signal });
    return models.flatMap(({ id }) => textOf(id) || []).sort();
  } catch (error) {
    signal?.throwIfAborted();
    throw explain(failureOf(error), server);
  }
}

/** An unknown model's error, with the server's own names that are most like it. */
export async function withOfferedModels(
  error: ModelError,
  options: ModelOptions & { api: Api },
  signal: AbortSignal,
): Promise<ModelError> {
  const listing = listModels(options, AbortSignal.any([signal, AbortSignal.timeout(HINT_TIMEOUT_MS)]));
  const names = (await listing.catch(() => [])).filter((name) => /^[^\s\p{C}]{1,200}$/u.test(name));
  if (names.length === 0) return error;
  const likeness = (name: string): number =>
    [...`${name} `].findIndex((letter, at) => letter !== options.model[at]);
  const nearest = names.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, NAMES_SHOWN);
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return new ModelError(error.code, `${error.message} It offers: ${nearest.join(", ")}${more}.`);
}
