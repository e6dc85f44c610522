import { createHash } from "node:crypto";
import { type AssistantMessage, imagesIn, type Message, type ModelRequest, messageText } from "@metier/core";
import type { ResponseCreateParamsStreaming } from "openai/resources/responses/responses";
import { type Fields, fieldsOf, isFields, listOf, parseJson, textOf } from "../json.ts";
import type { ModelOptions } from "../options.ts";
import { effortFor, type Replays, temperatureFor } from "../request/adapter.ts";
import { dataUrl, withImagesAfterResults } from "../request/images.ts";
import { withoutCalls } from "../request/without-calls.ts";
import type { ResponsesQuirk } from "./quirks.ts";

export type ResponsesBody = Omit<ResponseCreateParamsStreaming, "input"> & { input: Fields[] };

// The API's own bounds.
const LEAST_OUTPUT_TOKENS = 16;
const LONGEST_CALL_ID = 64;

/** The request for one reply. The server stores nothing, so it holds the whole conversation. */
export function responsesBody(
  options: ModelOptions,
  request: ModelRequest,
  replays: Replays,
  quirks: ReadonlySet<ResponsesQuirk>,
): ResponsesBody {
  const { system, messages, tools, maxOutputTokens, replySchema } = request;
  const effort = effortFor(options, request);
  const history = withImagesAfterResults(messages);
  const body: ResponsesBody = {
    model: options.model,
    instructions: system,
    input: (quirks.has("rejects-tools") ? withoutCalls(history) : history).flatMap((message) =>
      itemsOf(message, replays),
    ),
    stream: true,
    store: false,
  };
  if (!quirks.has("rejects-include")) body.include = ["reasoning.encrypted_content"];
  if (effort && !quirks.has("rejects-effort"))
    body.reasoning =
      effort === "none" || quirks.has("rejects-summary") ? { effort } : { effort, summary: "auto" };
  // Strict is this API's default, and would make every optional argument a required one.
  if (tools.length > 0 && !quirks.has("rejects-tools"))
    body.tools = tools.map((tool) => ({ type: "function", ...tool, strict: false }));
  if (maxOutputTokens && !quirks.has("rejects-max-output-tokens"))
    body.max_output_tokens = Math.max(maxOutputTokens, LEAST_OUTPUT_TOKENS);
  if (replySchema && !quirks.has("rejects-reply-schema"))
    body.text = { format: { type: "json_schema", name: "reply", strict: true, schema: replySchema } };
  if (!quirks.has("rejects-temperature")) body.temperature = temperatureFor(options, request);
  return body;
}

function itemsOf(message: Message, replays: Replays): Fields[] {
  switch (message.role) {
    case "user": {
      const text = messageText(message);
      const images = imagesIn(message).map((image) => ({
        type: "input_image",
        image_url: dataUrl(image),
        detail: "auto",
      }));
      return [
        { role: "user", content: images.length > 0 ? [...images, { type: "input_text", text }] : text },
      ];
    }
    case "tool": {
      const output = message.content || "(no output)";
      return [{ type: "function_call_output", call_id: callId(message.callId), output }];
    }
    case "assistant":
      return replyItems(message, listOf(fieldsOf(replays.dataOf(message)).output));
  }
}

/** `saved` lists a reply's items in their order, since reasoning must go back where it stood. */
function replyItems({ content, toolCalls }: AssistantMessage, saved: Fields[]): Fields[] {
  const calls = toolCalls.map((call) => ({
    type: "function_call",
    call_id: callId(call.id),
    name: call.name,
    arguments: isFields(parseJson(call.arguments)) ? call.arguments : "{}",
  }));
  if (saved.length === 0) return [...textItems(content), ...calls];
  const items = saved.flatMap((item) => {
    if (item.type === "function_call") return calls.splice(0, 1);
    return item.type === "message" ? textItems(textOf(item.text), item.phase) : [item];
  });
  // The API refuses reasoning that nothing follows.
  return items.slice(0, items.findLastIndex(({ type }) => type !== "reasoning") + 1);
}

function textItems(text: string, phase?: unknown): Fields[] {
  const content = [{ type: "output_text", text, annotations: [] }];
  return text ? [{ type: "message", role: "assistant", content, phase }] : [];
}

/** Another provider's ids may be longer than this API allows. */
function callId(id: string): string {
  return id.length > LONGEST_CALL_ID ? createHash("sha256").update(id).digest("hex") : id;
}
