import type { Attachment, Message } from "../model/message.ts";
import { textTokens } from "../model/tokens.ts";
import { leftOutNote, SUMMARY_HEADING } from "./summary.prompt.ts";

/** What the host attached to these messages, each text once, but for retained texts and an earlier summary. */
export function attachedTo(messages: readonly Message[]): Attachment[] {
  const attached = messages
    .flatMap((message) => (message.role === "user" && message.attachments) || [])
    .filter(({ text, retained }) => !retained && !text.startsWith(SUMMARY_HEADING));
  return attached.filter(({ text }, index) => attached.findLastIndex((each) => each.text === text) === index);
}

/** What stays of an attachment that finds no room: a notice, or the attachment itself if that is hardly longer. */
export function shortFormOf(attachment: Attachment): Attachment {
  const text = leftOutNote(attachment.text);
  return textTokens(attachment.text) > textTokens(text) * 2 ? { text } : attachment;
}
