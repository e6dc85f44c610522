import { type Model, ModelError, type ModelEvent, type ModelRequest } from "@metier/core";
import { loadAdapter } from "./adapters.ts";
import { withOfferedModels } from "./listing.ts";
import type { Api, ModelOptions } from "./options.ts";
import type { Adapter } from "./request/adapter.ts";
import { streamWithRetries } from "./request/retry.ts";
import { createTransport } from "./request/transport.ts";
import { truncationWarning } from "./request/truncation.ts";
import { ContextWindow } from "./window/context-window.ts";

/** A model behind Chat Completions, on OpenAI or any compatible server. It reads no environment. */
export function openaiModel(options: ModelOptions): Model {
  return createModel({ ...options, api: "openai" });
}

/** A model behind Anthropic's Messages API, with prompt caching. It reads no environment. */
export function anthropicModel(options: ModelOptions): Model {
  return createModel({ ...options, api: "anthropic" });
}

/** A model behind any of `APIS`. It reads no environment. */
export function createModel(options: ModelOptions & { api: Api }): Model {
  const { id, api } = options;
  const transport = createTransport(options, api);
  const window = new ContextWindow(options, transport);
  const warnings: ModelEvent[] = [];
  let adapter: Promise<Adapter> | undefined;
  let truncated = false;

  function warn(code: string, text: string): void {
    warnings.push({ type: "warning", code, message: `${id} ${text}` });
  }

  async function* stream(request: ModelRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    adapter ??= loadAdapter(api, options, transport, warn);
    try {
      for await (const event of streamWithRetries(await adapter, options, request, signal)) {
        const truncation = event.type === "reply" && !truncated && truncationWarning(request, event.usage);
        if (truncation) {
          truncated = true;
          warn("prompt-truncated", truncation);
        }
        if (event.type !== "retry") yield* warnings.splice(0);
        yield event;
      }
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (error.code === "context-overflow") window.overflowed(error.message);
      if (error.code !== "unknown-model" || !options.windowCache) throw error;
      throw await withOfferedModels(error, options, signal);
    }
  }

  return {
    id,
    get contextWindow() {
      return window.tokens;
    },
    lookUp: (signal) => window.lookUp(signal),
    stream,
  };
}
