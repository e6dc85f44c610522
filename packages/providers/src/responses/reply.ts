import type { AssistantMessage, ModelReply, Usage } from "@metier/core";
import { type Fields, fieldsOf, listOf, numberOf, textOf } from "../json.ts";
import type { ReplyStream } from "../request/adapter.ts";
import { DONE, readEvents } from "../request/events.ts";
import { Failure, reportedFailure } from "../request/failure.ts";
import { replyLimit } from "../request/limits.ts";

const SHOWN = new Map<unknown, "text" | "reasoning">([
  ["response.output_text.delta", "text"],
  ["response.refusal.delta", "text"],
  ["response.reasoning_text.delta", "reasoning"],
  ["response.reasoning_summary_text.delta", "reasoning"],
]);
const ENDS = /^response\.(?:completed|incomplete|failed)$/;

/** Streams a response's text and returns its reply. Without a closing event there is no reply. */
export async function* readReply(response: Response, modelId: string): ReplyStream {
  const count = replyLimit();
  const finished: Fields[] = [];
  let streamed = "";
  for await (const event of readEvents(response)) {
    if (event === DONE) break;
    const [text, type] = [textOf(event.delta), SHOWN.get(event.type)];
    count(text, finished.length);
    if (type && text) yield { type, text };
    if (type === "text") streamed += text;
    if (event.type === "response.reasoning_summary_part.added" && event.summary_index)
      yield { type: "reasoning", text: "\n\n" };
    if (event.type === "response.output_item.done") finished.push(fieldsOf(event.item));
    if (!ENDS.test(textOf(event.type)) && event.object !== "response") continue;

    const whole = fieldsOf(event.response ?? event);
    const stop = stopOf(event.type, whole);
    // Some servers list the items only as each ends, and some only here.
    const listed = listOf(whole.output);
    const message = toMessage(listed.length > finished.length ? listed : finished, streamed, modelId);
    if (!streamed && message.content) yield { type: "text", text: message.content };
    return { stop, message, usage: usageOf(fieldsOf(whole.usage)) };
  }
  throw new Failure("broken-stream", "the stream was cut");
}

function stopOf(type: unknown, { status, error, incomplete_details }: Fields): ModelReply["stop"] {
  if (type === "response.failed" || status === "failed")
    throw reportedFailure(JSON.stringify(error ?? { message: "the response failed" }));
  if (fieldsOf(incomplete_details).reason === "content_filter")
    throw new Failure("refused", "a content filter stopped the reply");
  return type === "response.incomplete" || status === "incomplete" ? "length" : "end";
}

function toMessage(items: Fields[], streamed: string, model: string): AssistantMessage {
  const output = items.flatMap(savedItem);
  const texts = output.flatMap(({ text }) => textOf(text) || []);
  const toolCalls = items
    .filter(({ type }) => type === "function_call")
    .map((call) => ({
      id: textOf(call.call_id ?? call.id),
      name: textOf(call.name),
      arguments: textOf(call.arguments),
    }));
  const message: AssistantMessage = { role: "assistant", content: texts.join("\n\n") || streamed, toolCalls };
  if (output.some(({ type, phase }) => type === "reasoning" || phase))
    message.replay = { model, data: { output } };
  return message;
}

/** What is kept of an item for later requests. An id alone would refer to something that the server never stored. */
function savedItem({ type, id, summary, content, encrypted_content, phase }: Fields): Fields[] {
  if (type === "function_call") return [{ type }];
  const parts = listOf(content);
  if (type === "message") {
    const text = parts.map((part) => textOf(part.text ?? part.refusal)).join("");
    return [{ type, text, phase: phase ?? undefined }];
  }
  if (type !== "reasoning") return [];
  if (encrypted_content) return [{ type, id, summary: listOf(summary), encrypted_content }];
  // llama.cpp and vLLM give reasoning as plain text.
  return parts.length > 0 ? [{ type, id, summary: listOf(summary), content: parts }] : [];
}

function usageOf(usage: Fields): Usage | undefined {
  const inputTokens = numberOf(usage.input_tokens);
  if (!inputTokens) return undefined;
  return {
    inputTokens,
    outputTokens: numberOf(usage.output_tokens) ?? 0,
    cachedTokens: numberOf(fieldsOf(usage.input_tokens_details).cached_tokens),
  };
}
