import type { Api, ModelOptions } from "./options.ts";
import type { Adapter, CreateAdapter, Warn } from "./request/adapter.ts";
import { withAcceptedImages } from "./request/images.ts";
import type { Transport } from "./request/transport.ts";
import { withAcceptedTools } from "./tools/accepted.ts";

const ADAPTERS: Record<Api, () => Promise<{ createAdapter: CreateAdapter }>> = {
  openai: () => import("./openai/adapter.ts"),
  responses: () => import("./responses/adapter.ts"),
  anthropic: () => import("./anthropic/adapter.ts"),
};

const USE_RESPONSES = /v1\/responses|\bResponses API/i;

/** Loads the adapter for an API, and with it any SDK that it uses. */
export async function loadAdapter(
  api: Api,
  options: ModelOptions,
  transport: Transport,
  warn: Warn,
): Promise<Adapter> {
  const load = async (name: Api) => (await ADAPTERS[name]()).createAdapter(options, transport, warn);
  const adapter = await load(api);
  const routed = api === "openai" ? orResponses(adapter, () => load("responses")) : adapter;
  return withAcceptedTools(withAcceptedImages(routed, warn), warn);
}

/** Speaks Chat Completions until the server says to use Responses, and goes back if it has no such route after all. */
function orResponses(chat: Adapter, load: () => Promise<Adapter>): Adapter {
  let loading: Promise<Adapter> | undefined;
  let responses: Adapter | undefined;
  let missing = false;
  return (request, signal) => {
    const overResponses = missing ? undefined : responses;
    const { events, adapt } = (overResponses ?? chat)(request, signal);
    return {
      events,
      async adapt(failure) {
        if (overResponses && failure.kind === "not-an-api") missing = true;
        else if (overResponses || missing || !USE_RESPONSES.test(failure.detail)) return adapt(failure);
        else {
          loading ??= load();
          responses = await loading;
        }
        return true;
      },
    };
  };
}
