import type { OpenAI } from "openai/client";
import type { CreateAdapter, ReplyStream } from "../request/adapter.ts";
import { Failure, failureOf } from "../request/failure.ts";
import { Quirks } from "../request/quirks.ts";
import { chatBody } from "./body.ts";
import { CHAT_QUIRKS } from "./quirks.ts";
import { readReply } from "./reply.ts";

/**
 * Speaks Chat Completions, and remembers what this server has objected to. Of the SDK it takes only the types: its client
 * would do no more than post the body, and loading it is a fifth of a start.
 */
export const createAdapter: CreateAdapter = (options, transport, warn) => {
  const url = `${transport.root}/chat/completions`;
  const quirks = new Quirks(CHAT_QUIRKS, warn);

  async function* streamReply(
    body: OpenAI.ChatCompletionCreateParamsStreaming,
    signal: AbortSignal,
  ): ReplyStream {
    try {
      const response = await transport.fetch(url, { body: JSON.stringify(body), signal });
      return yield* readReply(response, options.id);
    } catch (error) {
      // The server's words would blame an effort that Metier chose, and the user did not.
      const turnedOff = body.tools && quirks.known.has("rejects-tools-with-reasoning");
      if (!turnedOff || !/reasoning_effort/.test(failureOf(error).detail)) throw error;
      throw new Failure(
        "needs-responses",
        "it refuses them over Chat Completions, with reasoning or without",
      );
    }
  }

  return (request, signal) => {
    const body = chatBody(options, request, quirks.known);
    return {
      events: streamReply(body, signal),
      adapt: ({ detail }) => quirks.learn(detail, body, (known) => chatBody(options, request, known)),
    };
  };
};
