import type { Message } from "@metier/core";

/** Calls and results as plain messages. The chat template of a model that refuses tools has no place for them. */
export function withoutCalls(messages: readonly Message[]): Message[] {
  return messages.map((message) => {
    if (message.role === "user") return message;
    if (message.role === "assistant") return { ...message, toolCalls: [] };
    const heading = `[The result of the tool ${message.name}. It is not from the user.]`;
    return { role: "user", content: `${heading}\n${message.content}` };
  });
}
