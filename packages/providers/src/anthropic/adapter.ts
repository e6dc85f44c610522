import { Anthropic } from "@anthropic-ai/sdk/client";
import { APIError } from "@anthropic-ai/sdk/core/error";
import type { ModelRequest } from "@metier/core";
import type { ModelOptions, Server } from "../options.ts";
import { reportedFailure } from "../request/failure.ts";
import type { Adapter, ReplyStream } from "../request/retry.ts";
import { clientOptions } from "../request/transport.ts";
import { type Limits, messagesBody } from "./body.ts";
import { readReply } from "./reply.ts";

type Events = AsyncIterable<Anthropic.RawMessageStreamEvent>;

const API_VERSION = "2023-06-01";
/** The API demands a limit. A model that allows less says so, and is then asked for that. */
const OUTPUT_TOKENS = 32_000;

/** Speaks the Messages API, and remembers what this model has objected to. */
export function createAdapter(options: ModelOptions): Adapter {
  const client = connect(options);
  const limits: Limits = { outputTokens: OUTPUT_TOKENS, staleThinking: new WeakSet() };

  async function* ask(body: Anthropic.MessageCreateParamsStreaming, signal: AbortSignal): ReplyStream {
    try {
      // `messages.create` would write to the console on every request to a deprecated model.
      const events = await client.post<Events>("/v1/messages", { body, signal, stream: true });
      return yield* readReply(events, options.id);
    } catch (error) {
      throw error instanceof APIError && error.error ? reportedFailure(JSON.stringify(error.error)) : error;
    }
  }

  return (request, signal) => {
    const body = messagesBody(options, request, limits);
    return {
      events: ask(body, signal),
      adapt(complaint) {
        if (body.output_config && /output_config|output.format|structured.output/i.test(complaint)) {
          limits.rejectsReplySchema = true;
          return true;
        }
        const allowed = Number(/max_tokens: \d+ > (\d+)/.exec(complaint)?.[1]);
        if (!(allowed < body.max_tokens)) return /thinking/.test(complaint) && dropThinking(request, limits);
        limits.outputTokens = allowed;
        return true;
      },
    };
  };
}

/** Thinking is signed for the conversation before it, which a compaction or a new skill changes. */
function dropThinking({ messages }: ModelRequest, { staleThinking }: Limits): boolean {
  const fresh = messages
    .flatMap((message) => (message.role === "assistant" && message.replay) || [])
    .filter((replay) => !staleThinking.has(replay));
  for (const replay of fresh) staleThinking.add(replay);
  return fresh.length > 0;
}

/** The ids that the server lists. */
export async function modelNames(server: Server, signal?: AbortSignal): Promise<string[]> {
  const { data } = await connect(server).models.list({ limit: 1000 }, { signal });
  return data.map(({ id }) => id);
}

function connect(server: Server): Anthropic {
  const key = server.apiKey?.trim();
  return new Anthropic({
    ...clientOptions(server, { "anthropic-version": API_VERSION, ...(key && { "x-api-key": key }) }),
    // The SDK adds /v1 itself. The closing slash also keeps an empty address from falling back to Anthropic's.
    baseURL: server.baseUrl.trim().replace(/(\/v1(\/messages)?)?\/*$/, "/"),
    streamIdleTimeout: null,
    openTelemetry: false,
  });
}
