import { clipMiddle } from "../clip.ts";
import type { Message } from "../model/message.ts";
import { complete, type Model, ModelError } from "../model/model.ts";
import { withoutReasoning } from "../model/reasoning.ts";
import { textTokens } from "../model/tokens.ts";
import { SUMMARY_PROMPT } from "./summary.prompt.ts";

const ATTEMPTS = 3;
const SHORTEST_ENTRY = 200;

/** Has the model sum up `messages`, in a request with no tools that fits `window`, and in `limit` tokens. */
export async function summarize(
  model: Model,
  messages: readonly Message[],
  { window, limit }: { window: number; limit: number },
  signal: AbortSignal,
): Promise<string> {
  const entries = messages.flatMap(transcriptEntries);
  for (let attempt = 1; ; attempt++) {
    const content = clipToFit(entries, (window * 0.65 - textTokens(SUMMARY_PROMPT)) / attempt ** 2);
    const maxOutputTokens = Math.ceil(Math.min(window * 0.25, 4_096));
    const request = {
      system: SUMMARY_PROMPT,
      messages: [{ role: "user" as const, content }],
      tools: [],
      maxOutputTokens,
    };
    try {
      const summary = withoutReasoning((await complete(model, request, signal)).message.content).trim();
      // A model that spent its whole reply on reasoning leaves the transcript as the best record.
      return clipToFit(summary ? [summary] : entries, limit);
    } catch (error) {
      if (attempt === ATTEMPTS || !(error instanceof ModelError && error.code === "context-overflow"))
        throw error;
    }
  }
}

function transcriptEntries(message: Message): string[] {
  switch (message.role) {
    case "user": {
      const notes = message.attachments?.filter(({ retained }) => !retained) ?? [];
      return [...notes.map(({ text }) => `[note] ${text}`), `[user] ${message.content}`];
    }
    case "assistant":
      return [
        ...(message.content ? [`[agent] ${message.content}`] : []),
        ...message.toolCalls.map((call) => `[call] ${call.name} ${call.arguments}`),
      ];
    case "tool":
      return [`[result] ${message.retained ? `(${message.retained.key})` : message.content}`];
  }
}

// Shortens the longest entries first, so that one huge result does not crowd out the story.
function clipToFit(entries: string[], tokens: number): string {
  let text = entries.join("\n\n");
  for (let cap = text.length; textTokens(text) > tokens && cap > SHORTEST_ENTRY; ) {
    cap = Math.floor(cap * 0.8);
    text = entries.map((entry) => clipMiddle(entry, cap)).join("\n\n");
  }
  return clipMiddle(
    text,
    Math.max(SHORTEST_ENTRY, Math.floor((text.length * tokens) / (textTokens(text) || 1))),
  );
}
