import { type Fields, fieldsOf, listOf, textOf } from "../json.ts";
import type { Api } from "../options.ts";
import { failureOf } from "../request/failure.ts";
import { fetchModelList } from "../request/model-list.ts";
import { type CallOptions, fetchJson, type Transport } from "../request/transport.ts";

/** What Ollama gives a model on a machine with less than 24 GiB of video memory. */
export const OLLAMA_DEFAULT = 4096;

const TIMEOUT_MS = 3000;
/** The first request would wait as long for Ollama to load the model. */
const LOAD_TIMEOUT_MS = 120_000;
/** The window's name in the `/models` of vLLM, OpenRouter, Anthropic, Groq and Mistral. */
const WINDOW_FIELDS = [
  "max_model_len",
  "context_length",
  "max_input_tokens",
  "context_window",
  "max_context_length",
];

export interface ServerWindow {
  tokens?: number;
  isOllama?: boolean;
}

type Ask = (url: string, body?: object, timeoutMs?: number) => Promise<Fields>;

/** Asks a server for a model's context window. Throws if it cannot answer now. */
export async function askServer(
  transport: Transport,
  { api, model }: { api: Api; model: string },
  { signal, background }: CallOptions,
): Promise<ServerWindow> {
  const within = (ms: number): CallOptions => ({
    background,
    signal: AbortSignal.any([AbortSignal.timeout(ms), ...(signal ? [signal] : [])]),
  });
  const ask: Ask = async (url, body, timeoutMs = TIMEOUT_MS) =>
    fieldsOf(
      await fetchJson(transport, url, { ...within(timeoutMs), body: JSON.stringify(body) }).catch(
        ignoreMissingRoute,
      ),
    );

  const models = (await fetchModelList(transport, api, within(TIMEOUT_MS)).catch(ignoreMissingList)) ?? [];
  // OpenRouter lists a model without its variant, such as ":nitro".
  const entry = [model, model.replace(/:\w+$/, "")]
    .map((name) => models.find(({ id }) => id === name))
    .find(Boolean);
  // Anthropic lists a model by its dated name, and resolves an alias only when asked for it.
  const described =
    entry ?? (api === "anthropic" ? await ask(`${transport.root}/models/${encodeURIComponent(model)}`) : {});
  const listed = WINDOW_FIELDS.map((field) => asWindow(described[field])).find(Boolean);
  if (listed) return { tokens: listed };

  const [llama, running] = await Promise.all([
    llamaWindow(ask, transport.host, model),
    ask(`${transport.host}/api/ps`),
  ]);
  if (llama || !Array.isArray(running.models)) return { tokens: llama };
  return ollamaWindow(ask, transport.host, model, running);
}

/** A wrong key, or a model that is still loading, must not be cached as a server that tells no window. */
function ignoreMissingList(error: unknown): undefined {
  if (["unauthorized", "rate-limited", "server-error"].includes(failureOf(error).kind)) throw error;
  return ignoreMissingRoute(error);
}

/** A route that is missing or refused only means that this is another kind of server. */
function ignoreMissingRoute(error: unknown): undefined {
  const { kind } = failureOf(error);
  if (["unreachable", "certificate", "stalled", "broken-stream"].includes(kind)) throw error;
  return undefined;
}

/** llama.cpp's `/models` gives the window that the model was trained with; `/props` gives that of one slot. */
async function llamaWindow(ask: Ask, host: string, model: string): Promise<number | undefined> {
  const first = await ask(`${host}/props`);
  const props =
    first.role === "router" ? await ask(`${host}/props?model=${encodeURIComponent(model)}`) : first;
  return asWindow(fieldsOf(props.default_generation_settings).n_ctx);
}

/** Only a loaded model shows the window that the server's own settings give it. A request with no prompt loads one. */
async function ollamaWindow(ask: Ask, host: string, model: string, running: Fields): Promise<ServerWindow> {
  const windowIn = ({ models }: Fields): number | undefined =>
    asWindow(listOf(models).find(({ name }) => name === model || name === `${model}:latest`)?.context_length);
  if (windowIn(running)) return { tokens: windowIn(running), isOllama: true };

  const shown = await ask(`${host}/api/show`, { model });
  const info = Object.entries(fieldsOf(shown.model_info));
  const trained = asWindow(info.find(([key]) => key.endsWith(".context_length"))?.[1]);
  // A model that is not there has no window, and one in Ollama's cloud has all of its own.
  if (Object.keys(shown).length === 0 || shown.remote_host || /[:-]cloud$/.test(model))
    return { tokens: trained };
  const own = asWindow(Number(/^num_ctx\s+(\d+)/m.exec(textOf(shown.parameters))?.[1]));
  if (own) return { tokens: Math.min(own, trained ?? own), isOllama: true };

  await ask(`${host}/api/generate`, { model, stream: false }, LOAD_TIMEOUT_MS);
  return { tokens: windowIn(await ask(`${host}/api/ps`)) ?? OLLAMA_DEFAULT, isOllama: true };
}

/** Some servers give 0 or -1 for a window that they do not know. */
function asWindow(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) && value >= 256 ? value : undefined;
}
