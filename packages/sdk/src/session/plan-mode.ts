import type { Attachment, Message } from "@metier/core";
import { PLAN_MODE_NOTE, PLAN_MODE_OVER_NOTE } from "./system.prompt.ts";

/** Whether the model was last told that it is in plan mode. */
export function wasPlanning(messages: readonly Message[]): boolean {
  const latest = messages
    .flatMap((message) => (message.role === "user" && message.attachments) || [])
    .findLast(({ text }) => text === PLAN_MODE_NOTE || text === PLAN_MODE_OVER_NOTE);
  return latest?.text === PLAN_MODE_NOTE;
}

/** The note for a message: each one in plan mode has it, as has the first after it. */
export function planModeNotes(planning: boolean, transcript: readonly Message[]): Attachment[] {
  if (planning) return [{ text: PLAN_MODE_NOTE }];
  return wasPlanning(transcript) ? [{ text: PLAN_MODE_OVER_NOTE }] : [];
}
