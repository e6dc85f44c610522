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

/** Puts this note and `others` back after a compaction. Retaining them would not do: those go when room is short. */
export async function restoreNotes(
  place: Place,
  conversation: Conversation,
  others: Attachment[],
): Promise<void> {
  const [first, ...rest] = conversation.messages;
  const update = [...environmentUpdate(place, conversation.messages), ...others];
  if (first?.role !== "user" || update.length === 0) return;
  const attachments = [...update, ...(first.attachments ?? [])];
  await conversation.replace([{ ...first, attachments }, ...rest]);
}

// `Intl` would add to the time before the first request.
function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
