import { OpenAI } from "openai/client";
import type { CreateAdapter, ReplyStream } from "../request/adapter.ts";
import { Failure, failureOf } from "../request/failure.ts";
import { Quirks } from "../request/quirks.ts";
import { clientOptions } from "../request/transport.ts";
import { chatBody } from "./body.ts";
import { CHAT_QUIRKS } from "./quirks.ts";
import { readReply } from "./reply.ts";

/** Speaks Chat Completions, and remembers what this server has objected to. */
export const createAdapter: CreateAdapter = (options, transport, warn) => {
  const client = new OpenAI(clientOptions(transport));
  const quirks = new Quirks(CHAT_QUIRKS, warn);

  async function* streamReply(
    body: OpenAI.ChatCompletionCreateParamsStreaming,
    signal: AbortSignal,
  ): ReplyStream {
    try {
      const response = await client.chat.completions.create(body, { signal }).asResponse();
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
