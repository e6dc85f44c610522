import { type AssistantMessage, imagesIn, type Message, type ModelRequest, messageText } from "@metier/core";
import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { fieldsOf, isFields, parseJson } from "../json.ts";
import type { ModelOptions } from "../options.ts";
import { effortFor, temperatureFor } from "../request/adapter.ts";
import { dataUrl, withImagesAfterResults } from "../request/images.ts";
import { withoutCalls } from "../request/without-calls.ts";
import { withCacheMarks } from "./cache.ts";
import type { ChatQuirk } from "./quirks.ts";

type Quirks = ReadonlySet<ChatQuirk>;

/** What Gemini accepts in place of a signature on a call that another model made. */
const PLACEHOLDER_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };
const NO_REPLY = "(interrupted)";

/** The request for one reply, with exactly one system message, first. */
export function chatBody(
  options: ModelOptions,
  request: ModelRequest,
  quirks: Quirks,
): ChatCompletionCreateParamsStreaming {
  const { id, model } = options;
  const { system, messages, tools, maxOutputTokens, replySchema } = request;
  const history = withImagesAfterResults(messages);
  const turns = withAlternatingRoles(
    quirks.has("rejects-tools") ? withoutCalls(history) : history,
    quirks,
  ).map((message) => chatMessage(message, id, quirks));
  const body: ChatCompletionCreateParamsStreaming = {
    model,
    messages: [{ role: "system", content: system }, ...turns],
    stream: true,
  };
  if (/claude/i.test(model) && !quirks.has("rejects-cache-control"))
    body.messages = withCacheMarks(body.messages);
  if (!quirks.has("rejects-effort")) body.reasoning_effort = effortFor(options, request);
  if (tools.length > 0 && !quirks.has("rejects-tools"))
    body.tools = tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    }));
  if (body.tools && quirks.has("rejects-tools-with-reasoning")) body.reasoning_effort = "none";
  if (replySchema && !quirks.has("rejects-reply-schema"))
    body.response_format = {
      type: "json_schema",
      json_schema: { name: "reply", strict: true, schema: replySchema },
    };
  if (!quirks.has("rejects-stream-options")) body.stream_options = { include_usage: true };
  // The older name goes first: a server that does not know the newer one tends to ignore it, not reject it.
  if (!quirks.has("rejects-max-tokens")) body.max_tokens = maxOutputTokens;
  else if (!quirks.has("rejects-max-completion-tokens")) body.max_completion_tokens = maxOutputTokens;
  if (!quirks.has("rejects-temperature")) body.temperature = temperatureFor(options, request);
  return body;
}

/** Many chat templates reject an empty reply, or two messages of one role in a row. */
function withAlternatingRoles(messages: readonly Message[], quirks: Quirks): Message[] {
  const turns: Message[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role === "assistant" && !message.content && message.toolCalls.length === 0) continue;
    if (message.role === "user" && last?.role === "tool" && quirks.has("needs-turn-after-tools"))
      turns.push({ role: "assistant", content: NO_REPLY, toolCalls: [] });
    if (message.role === "tool" || message.role !== last?.role) turns.push(message);
    else {
      const content = [last, message].map(messageText).filter(Boolean).join("\n\n");
      const images = [last, message].flatMap(imagesIn);
      turns.splice(
        -1,
        1,
        message.role === "user" ? { role: "user", content, images } : { ...message, content },
      );
    }
  }
  return turns;
}

function chatMessage(message: Message, modelId: string, quirks: Quirks): ChatCompletionMessageParam {
  switch (message.role) {
    case "user": {
      const text = messageText(message);
      const images = imagesIn(message).map((image) => ({
        type: "image_url" as const,
        image_url: { url: dataUrl(image) },
      }));
      return { role: "user", content: images.length > 0 ? [...images, { type: "text", text }] : text };
    }
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: message.content || "(no output)" };
    case "assistant":
      return assistantMessage(message, modelId, quirks);
  }
}

function assistantMessage(
  { content, toolCalls, replay }: AssistantMessage,
  modelId: string,
  quirks: Quirks,
): ChatCompletionAssistantMessageParam {
  const { reasoning, extraContent } = fieldsOf(replay?.model === modelId && replay.data);
  const calls = toolCalls.map((call) => ({
    id: call.id,
    type: "function" as const,
    function: {
      name: call.name,
      // Servers parse the history's arguments, so one broken call would fail every later request.
      arguments: isFields(parseJson(call.arguments)) ? call.arguments : "{}",
    },
    extra_content:
      fieldsOf(extraContent)[call.id] ?? (quirks.has("needs-signature") ? PLACEHOLDER_SIGNATURE : undefined),
  }));
  return {
    role: "assistant",
    content: content || null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(quirks.has("needs-reasoning") && { reasoning_content: "" }),
    ...(!quirks.has("rejects-reasoning") && fieldsOf(reasoning)),
  };
}
