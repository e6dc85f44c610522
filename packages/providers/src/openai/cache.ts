import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";

const MARK = { cache_control: { type: "ephemeral" } };

/**
 * Claude caches only up to marked places, through OpenRouter and other gateways too. The marks go on the system
 * prompt, on the last message, and on the message that was last in the previous request.
 */
export function withCacheMarks(messages: ChatCompletionMessageParam[]): ChatCompletionMessageParam[] {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const marked = [0, lastReply - 1, messages.length - 1];
  return messages.map((message, index) => {
    if (!marked.includes(index) || message.role === "function") return message;
    if (message.role === "user" && Array.isArray(message.content))
      return {
        ...message,
        content: message.content.map((part) => (part.type === "text" ? { ...part, ...MARK } : part)),
      };
    if (typeof message.content !== "string" || !message.content.trim()) return message;
    const part = { type: "text" as const, text: message.content, ...MARK };
    return { ...message, content: [part] };
  });
}
