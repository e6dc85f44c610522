import type { AssistantMessage, ModelReply, Usage } from "@metier/core";
import { type Fields, fieldsOf, listOf, numberOf, textOf } from "../json.ts";
import type { ReplyStream } from "../request/adapter.ts";
import { DONE, readEvents } from "../request/events.ts";
import { Failure, failureOf, reportedFailure } from "../request/failure.ts";
import { replyLimit } from "../request/limits.ts";
import type { Answer } from "../request/transport.ts";
import { addCallPiece, type CallPiece, finishCalls } from "./calls.ts";
import { addReasoning, type Reasoning } from "./reasoning.ts";

interface Draft {
  content: string;
  calls: CallPiece[];
  reasoning: Reasoning;
  finish?: string;
  usage?: Usage;
}

/** Streams a response's text and returns its reply. Without a finish reason or `[DONE]` there is no reply. */
export async function* readReply(response: Answer, modelId: string): ReplyStream {
  const draft: Draft = { content: "", calls: [], reasoning: {} };
  const count = replyLimit();
  try {
    for await (const chunk of readEvents(response)) {
      if (chunk === DONE) {
        if (draft.content || draft.calls.length > 0) draft.finish ??= "stop";
        continue;
      }
      const { reasoning, text, input } = addChunk(draft, chunk);
      count(reasoning + text + input, draft.calls.length);
      if (reasoning) yield { type: "reasoning", text: reasoning };
      if (text) yield { type: "text", text };
    }
  } catch (error) {
    // Only the token counts follow the finish reason, and losing them is not worth a second reply.
    const { kind } = failureOf(error);
    if (!draft.finish || (kind !== "broken-stream" && kind !== "stalled")) throw error;
  }
  return { stop: stopOf(draft.finish), message: toMessage(draft, modelId), usage: draft.usage };
}

function addChunk(draft: Draft, chunk: Fields): { reasoning: string; text: string; input: string } {
  const [choice = {}] = listOf(chunk.choices);
  if (choice.error) throw reportedFailure(JSON.stringify(choice));
  const delta = fieldsOf(choice.delta ?? choice.message);
  const parts = listOf(delta.content).map((part) => textOf(part.text));
  const text = textOf(delta.content) + parts.join("") + textOf(delta.refusal);
  draft.content += text;
  // The calls of a whole message are told apart by their place in it.
  const pieces = listOf(delta.tool_calls);
  for (const [index, piece] of pieces.entries())
    addCallPiece(draft.calls, choice.delta ? piece : { ...piece, index });
  draft.finish = textOf(choice.finish_reason) || (choice.message && !choice.delta ? "stop" : draft.finish);
  draft.usage = usageOf(fieldsOf(chunk.usage)) ?? draft.usage;
  if (draft.finish?.startsWith("content_filter")) throw filterFailure(choice);
  const input = pieces.map((piece) => textOf(fieldsOf(piece.function).arguments)).join("");
  return { reasoning: addReasoning(draft.reasoning, delta), text, input };
}

/** Azure names the filters that fired, OpenRouter the provider's own reason, and Gemini adds it to the finish reason. */
function filterFailure({ content_filter_results, native_finish_reason, finish_reason }: Fields): Failure {
  const fired = Object.entries(fieldsOf(content_filter_results)).filter(
    ([, each]) => fieldsOf(each).filtered,
  );
  const named = textOf(native_finish_reason ?? finish_reason).replace(/^content_filter\W*/, "");
  const reason = fired.map(([name]) => name).join(", ") || named;
  return new Failure("refused", `a content filter stopped the reply${reason && `: ${reason}`}`);
}

function usageOf(usage: Fields): Usage | undefined {
  const inputTokens = numberOf(usage.prompt_tokens);
  if (!inputTokens) return undefined;
  return {
    inputTokens,
    outputTokens: numberOf(usage.completion_tokens) ?? 0,
    cachedTokens: numberOf(
      fieldsOf(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens,
    ),
  };
}

function stopOf(finish: string | undefined): ModelReply["stop"] {
  if (finish === undefined) throw new Failure("broken-stream", "the stream was cut");
  if (/context_window_exceeded/.test(finish))
    throw new Failure("context-overflow", "the window filled up during the reply");
  if (/error|abort|insufficient_system_resource|malformed/i.test(finish))
    throw new Failure("server-error", `the reply ended with "${finish}"`);
  return /length|max_tokens/i.test(finish) ? "length" : "end";
}

function toMessage({ content, calls: pieces, reasoning }: Draft, model: string): AssistantMessage {
  const calls = finishCalls(pieces);
  const toolCalls = calls.map(({ id, name, arguments: input }) => ({ id, name, arguments: input }));
  const extras = calls.filter((call) => call.extraContent).map((call) => [call.id, call.extraContent]);
  const message: AssistantMessage = { role: "assistant", content, toolCalls };
  if (extras.length > 0 || Object.keys(reasoning).length > 0)
    message.replay = { model, data: { reasoning, extraContent: Object.fromEntries(extras) } };
  return message;
}
