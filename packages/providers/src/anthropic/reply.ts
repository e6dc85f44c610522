import type { AssistantMessage, ModelEvent, ModelReply, Usage } from "@metier/core";
import { type Fields, fieldsOf, numberOf, textOf } from "../json.ts";
import type { ReplyStream } from "../request/adapter.ts";
import { DONE, readEvents } from "../request/events.ts";
import { Failure } from "../request/failure.ts";
import { replyLimit } from "../request/limits.ts";

interface Draft {
  block: Fields;
  /** A call's input, as far as it has come. */
  json: string;
}

/** Streams a message's text and returns its reply. Without `message_stop` there is no reply. */
export async function* readReply(response: Response, modelId: string): ReplyStream {
  const count = replyLimit();
  const drafts = new Map<unknown, Draft>();
  let counts: Fields = {};
  let ending: Fields = {};
  for await (const event of readEvents(response)) {
    if (event === DONE) break;
    const delta = fieldsOf(event.delta);
    count(textOf(delta.text ?? delta.thinking ?? delta.partial_json), drafts.size);
    if (event.type === "message_start") counts = fieldsOf(fieldsOf(event.message).usage);
    if (event.type === "content_block_start")
      drafts.set(event.index, { block: fieldsOf(event.content_block), json: "" });
    if (event.type === "content_block_delta") yield* addDelta(drafts.get(event.index), delta);
    if (event.type === "message_delta") {
      ending = delta;
      const given = Object.entries(fieldsOf(event.usage)).filter(([, tokens]) => tokens !== null);
      counts = { ...counts, ...Object.fromEntries(given) };
    }
    if (event.type === "message_stop") {
      const stop = stopOf(ending);
      return { stop, message: toMessage([...drafts.values()], stop, modelId), usage: usageOf(counts) };
    }
  }
  throw new Failure("broken-stream", "the stream was cut");
}

function* addDelta(draft: Draft | undefined, delta: Fields): Generator<ModelEvent> {
  if (!draft) throw new Failure("broken-stream", "part of the stream is missing");
  const { block } = draft;
  if (delta.type === "input_json_delta") draft.json += textOf(delta.partial_json);
  if (delta.type === "signature_delta") block.signature = delta.signature;
  if (delta.type === "thinking_delta") {
    block.thinking = textOf(block.thinking) + textOf(delta.thinking);
    yield { type: "reasoning", text: textOf(delta.thinking) };
  }
  if (delta.type === "text_delta") {
    block.text = textOf(block.text) + textOf(delta.text);
    yield { type: "text", text: textOf(delta.text) };
  }
}

function stopOf({ stop_reason: reason, stop_details }: Fields): ModelReply["stop"] {
  if (reason === "refusal") {
    const { category, explanation } = fieldsOf(stop_details);
    const said = ["the model declined to go on", textOf(category), textOf(explanation)];
    throw new Failure("refused", said.filter(Boolean).join(": "));
  }
  if (reason === "model_context_window_exceeded")
    throw new Failure("context-overflow", "the window filled up during the reply");
  return reason === "max_tokens" ? "length" : "end";
}

function toMessage(drafts: Draft[], stop: ModelReply["stop"], model: string): AssistantMessage {
  const message: AssistantMessage = { role: "assistant", content: "", toolCalls: [] };
  for (const { block, json } of drafts) {
    if (block.type === "text") message.content += textOf(block.text);
    if (block.type !== "tool_use") continue;
    // A call starts with an empty input. When the limit cut the reply, that is not what the model meant.
    const input = json || (stop === "end" ? JSON.stringify(fieldsOf(block.input)) : "");
    message.toolCalls.push({ id: textOf(block.id), name: textOf(block.name), arguments: input });
  }
  const blocks = drafts.map(({ block }) => block);
  if (blocks.some(({ type }) => type === "thinking" || type === "redacted_thinking"))
    message.replay = { model, data: blocks };
  return message;
}

/** The API's `input_tokens` counts only what follows the last cache breakpoint. */
function usageOf(counts: Fields): Usage {
  const tokens = (name: string): number => numberOf(counts[name]) ?? 0;
  const cachedTokens = tokens("cache_read_input_tokens");
  return {
    inputTokens: tokens("input_tokens") + tokens("cache_creation_input_tokens") + cachedTokens,
    outputTokens: tokens("output_tokens"),
    cachedTokens,
  };
}
