import { OpenAI } from "openai/client";
import { type CreateAdapter, Replays, type ReplyStream } from "../request/adapter.ts";
import { Quirks } from "../request/quirks.ts";
import { clientOptions } from "../request/sdk-client.ts";
import { type ResponsesBody, responsesBody } from "./body.ts";
import { RESPONSES_QUIRKS } from "./quirks.ts";
import { readReply } from "./reply.ts";

/** Reasoning is encrypted for one organization, so a resume with another key cannot send it back. */
const REFUSED_REASONING =
  /encrypted.content (?!is not supported)|invalid_encrypted_content|\brs_\w|of type .reasoning/i;

/** Speaks the Responses API with nothing stored on the server, and remembers what it has objected to. */
export const createAdapter: CreateAdapter = (options, transport, warn) => {
  const client = new OpenAI(clientOptions(transport));
  const quirks = new Quirks(RESPONSES_QUIRKS, warn);
  const replays = new Replays(options.id);

  async function* streamReply(body: ResponsesBody, signal: AbortSignal): ReplyStream {
    // The types of `responses.create` demand an id on each earlier reply, which only a stored one may have.
    const response = await client.post("/responses", { body, signal, stream: true }).asResponse();
    return yield* readReply(response, options.id);
  }

  return (request, signal) => {
    const body = responsesBody(options, request, replays, quirks.known);
    return {
      events: streamReply(body, signal),
      adapt: ({ detail }) =>
        (REFUSED_REASONING.test(detail) && replays.drop(request)) ||
        quirks.learn(detail, body, (known) => responsesBody(options, request, replays, known)),
    };
  };
};
