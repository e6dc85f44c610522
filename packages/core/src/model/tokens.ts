import { imagesIn, imageTokens } from "./image.ts";
import { messageText } from "./message.ts";
import type { ModelRequest } from "./model.ts";

// Counting bytes, not characters, keeps the estimate fair for Chinese and Japanese.
const BYTES_PER_TOKEN = 4;
const TOKENS_PER_MESSAGE = 4;

export function textTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** A rough count of a request's tokens, with no tokenizer. */
export function estimateTokens({ system, messages, tools }: ModelRequest): number {
  let total = textTokens(system) + (tools.length ? textTokens(JSON.stringify(tools)) : 0);
  for (const message of messages) {
    total += TOKENS_PER_MESSAGE + textTokens(messageText(message));
    for (const image of imagesIn(message)) total += imageTokens(image);
    if (message.role !== "assistant") continue;
    for (const call of message.toolCalls) total += textTokens(call.name + call.arguments);
  }
  return total;
}
