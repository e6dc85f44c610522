import { Anthropic } from "@anthropic-ai/sdk/client";
import { type CreateAdapter, Replays, type ReplyStream } from "../request/adapter.ts";
import { Quirks } from "../request/quirks.ts";
import { clientOptions } from "../request/sdk-client.ts";
import { messagesBody } from "./body.ts";
import { MESSAGES_QUIRKS, type MessagesQuirk } from "./quirks.ts";
import { readReply } from "./reply.ts";

/** The API demands a limit. A model that allows less says so, and is then asked for that. */
const OUTPUT_TOKENS = 32_000;
/** Thinking is signed for the conversation before it, which a compaction or a new skill changes. */
const REFUSED_THINKING = /^(?=.*thinking).*(?:block|signature|messages\.\d)/s;

/** Speaks the Messages API, and remembers what this model has objected to. */
export const createAdapter: CreateAdapter = (options, transport, warn) => {
  const client = new Anthropic({
    ...clientOptions(transport),
    streamIdleTimeout: null,
    openTelemetry: false,
  });
  const quirks = new Quirks(MESSAGES_QUIRKS, warn);
  const replays = new Replays(options.id);
  let outputTokens = OUTPUT_TOKENS;

  async function* streamReply(
    body: Anthropic.MessageCreateParamsStreaming,
    signal: AbortSignal,
  ): ReplyStream {
    // `messages.create` would write to the console on every request to a deprecated model.
    const response = await client.post("/messages", { body, signal, stream: true }).asResponse();
    return yield* readReply(response, options.id);
  }

  return (request, signal) => {
    const bodyWith = (known: ReadonlySet<MessagesQuirk>) =>
      messagesBody(options, request, { outputTokens, replays, quirks: known });
    const body = bodyWith(quirks.known);
    return {
      events: streamReply(body, signal),
      adapt({ detail }) {
        const allowed = Number(/max_tokens: \d+ > (\d+)/.exec(detail)?.[1]);
        if (allowed < body.max_tokens) {
          outputTokens = allowed;
          return true;
        }
        return (
          (REFUSED_THINKING.test(detail) && replays.drop(request)) || quirks.learn(detail, body, bodyWith)
        );
      },
    };
  };
};
