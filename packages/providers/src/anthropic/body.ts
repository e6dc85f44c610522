import type { Anthropic } from "@anthropic-ai/sdk/client";
import { type AssistantMessage, imagesIn, type Message, type ModelRequest, messageText } from "@metier/core";
import { type Fields, fieldsOf, listOf, parseJson, textOf } from "../json.ts";
import type { ModelOptions } from "../options.ts";
import { effortFor, type Replays, temperatureFor } from "../request/adapter.ts";
import type { MessagesQuirk } from "./quirks.ts";
import { thinkingFields } from "./thinking.ts";

type Block = Anthropic.ContentBlockParam;
type Turn = { role: "user" | "assistant"; content: Block[] };

/** What has been learned of a model. */
interface Learned {
  outputTokens: number;
  replays: Replays;
  quirks: ReadonlySet<MessagesQuirk>;
}

const CACHE = { type: "ephemeral" } as const;

/** The request for one reply, with cache breakpoints after the system prompt and on the last two user turns. */
export function messagesBody(
  options: ModelOptions,
  request: ModelRequest,
  { outputTokens, replays, quirks }: Learned,
): Anthropic.MessageCreateParamsStreaming {
  const { system, messages, tools, maxOutputTokens = Infinity, replySchema } = request;
  const turns: Turn[] = [];
  for (const message of withValidIds(messages)) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = blocksOf(message, replays);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) turns.push({ role, content });
  }
  // The last turn writes the cache. The one before is where the previous request wrote it, and the
  // server would not look back that far by itself after a reply with many calls.
  for (const { content } of turns.filter(({ role }) => role === "user").slice(-2)) {
    const block = content.at(-1);
    if (block?.type === "text" || block?.type === "tool_result") block.cache_control = CACHE;
  }
  const maxTokens = Math.min(maxOutputTokens, outputTokens);
  // Anthropic has retired the temperature, which llama.cpp and other servers of this API still take.
  const body: Anthropic.MessageCreateParamsStreaming & { temperature?: number } = {
    model: options.model,
    max_tokens: maxTokens,
    messages: turns,
    stream: true,
    ...thinkingFields(effortFor(options, request), maxTokens, quirks),
  };
  if (system.trim()) body.system = [{ type: "text", text: system, cache_control: CACHE }];
  if (replySchema && !quirks.has("rejects-reply-schema"))
    body.output_config = { ...body.output_config, format: { type: "json_schema", schema: replySchema } };
  if (tools.length > 0)
    body.tools = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...parameters, type: "object" },
    }));
  if (!quirks.has("rejects-temperature")) body.temperature = temperatureFor(options, request);
  return body;
}

/** Another provider's ids may repeat from turn to turn or hold any character, and this API allows neither. */
function withValidIds(messages: readonly Message[]): Message[] {
  const taken = new Set<string>();
  const latest = new Map<string, string>();
  const claim = (original: string): string => {
    const plain = original.replace(/[^\w-]/g, "_");
    const id = taken.has(plain) ? `${plain}_${taken.size}` : plain;
    taken.add(id);
    latest.set(original, id);
    return id;
  };
  return messages.map((message) => {
    if (message.role === "user") return message;
    if (message.role === "tool") return { ...message, callId: latest.get(message.callId) ?? message.callId };
    return { ...message, toolCalls: message.toolCalls.map((call) => ({ ...call, id: claim(call.id) })) };
  });
}

function blocksOf(message: Message, replays: Replays): Block[] {
  switch (message.role) {
    case "user":
      return [...imageBlocks(message), ...textBlocks(messageText(message))];
    case "tool": {
      const text = message.content.trim() ? message.content : "(no output)";
      const images = imageBlocks(message);
      const content = images.length > 0 ? [{ type: "text" as const, text }, ...images] : text;
      return [{ type: "tool_result", tool_use_id: message.callId, content, is_error: message.isError }];
    }
    case "assistant":
      return assistantBlocks(message, replays.dataOf(message));
  }
}

function imageBlocks(message: Message): Anthropic.ImageBlockParam[] {
  return imagesIn(message).map(({ mediaType, data }) => ({
    type: "image",
    source: { type: "base64", media_type: mediaType, data },
  }));
}

/** `layout` lists a reply's blocks in their order, since thinking must go back where it stood. */
function assistantBlocks({ content, toolCalls }: AssistantMessage, layout: unknown): Block[] {
  const calls = toolCalls.map(
    ({ id, name, arguments: input }): Block => ({
      type: "tool_use",
      id,
      name,
      input: fieldsOf(parseJson(input)),
    }),
  );
  const saved = listOf(layout);
  if (saved.length === 0 || (!content.trim() && calls.length === 0))
    return [...textBlocks(content), ...calls];
  return saved.flatMap((block) => (block.type === "tool_use" ? calls.splice(0, 1) : savedBlocks(block)));
}

function savedBlocks({ type, text, thinking, signature, data }: Fields): Block[] {
  if (type === "redacted_thinking") return [{ type, data: textOf(data) }];
  if (type === "thinking") return [{ type, thinking: textOf(thinking), signature: textOf(signature) }];
  return textBlocks(textOf(text));
}

/** The API rejects a text block that is blank. */
function textBlocks(text: string): Block[] {
  return text.trim() ? [{ type: "text", text }] : [];
}
