import type { Attachment, Conversation, Message } from "@metier/core";
import { ENVIRONMENT_TAG, environmentNote } from "./system.prompt.ts";

/** Where a session works. A host that brings its own system prompt decides for itself what the model is told of that. */
interface Place {
  cwd: string;
  projectRoot: string;
  host: { systemPrompt?: string };
}

/** A note of the working folder and today's date, unless the latest one in `messages` is still right. */
export function environmentUpdate(
  { cwd, projectRoot, host }: Place,
  messages: readonly Message[],
): Attachment[] {
  if (host.systemPrompt !== undefined) return [];
  const text = environmentNote(cwd, projectRoot, localDate(new Date()));
  const latest = messages
    .flatMap((message) => (message.role === "user" && message.attachments) || [])
    .findLast((attachment) => attachment.text.startsWith(ENVIRONMENT_TAG));
  return latest?.text === text ? [] : [{ text }];
}

/** Puts this note and `others` back where a compaction has not kept them. Retaining would not do: that needs room. */
export async function restoreNotes(
  place: Place,
  conversation: Conversation,
  others: Attachment[],
): Promise<void> {
  const [first, ...rest] = conversation.messages;
  if (first?.role !== "user") return;
  const { attachments: kept = [] } = first;
  const missing = others.filter(({ text }) => !kept.some((each) => each.text === text));
  const update = [...environmentUpdate(place, conversation.messages), ...missing];
  if (update.length > 0)
    await conversation.replace([{ ...first, attachments: [...kept, ...update] }, ...rest]);
}

// `Intl` would add to the time before the first request.
function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
