import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Fields, isFields, parseJson } from "../json.ts";
import { Failure, reportedFailure } from "./failure.ts";
import { type Answer, textOfAnswer } from "./transport.ts";

/** Marks the end that the server declared, as against the end of the connection. */
export const DONE = Symbol("done");

/**
 * The JSON events of a response. The SDKs' own streams hide whether `[DONE]` came, and take quadratic time over an
 * endless line.
 */
export async function* readEvents(response: Answer): AsyncGenerator<Fields | typeof DONE> {
  if (response.headers.get("content-type")?.includes("application/json")) {
    // This server ignores `stream` and sends one whole reply.
    yield parseEvent(await textOfAnswer(response));
    return;
  }
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    onEvent: (event) => events.push(event),
    // Older llama.cpp reports an error in a field of its own, and then says that it is done.
    onError: ({ field, value = "" }) => field === "error" && events.push({ event: field, data: value }),
  });
  for await (const text of piecesOf(response)) {
    parser.feed(text);
    for (const { event, data } of events.splice(0)) {
      if (event === "error") throw reportedFailure(data);
      if (data.startsWith("[DONE]")) return yield DONE;
      if (data.trim() && event !== "ping") yield parseEvent(data);
    }
  }
}

async function* piecesOf({ body }: Answer): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of body ?? []) yield decoder.decode(bytes, { stream: true });
  // Some servers leave out the blank line that ends their last event.
  yield "\n\n";
}

function parseEvent(data: string): Fields {
  const event = parseJson(data);
  if (!isFields(event)) throw new Failure("broken-stream", "part of it was not JSON");
  if (event.error || event.object === "error" || event.type === "error") throw reportedFailure(data);
  return event;
}
