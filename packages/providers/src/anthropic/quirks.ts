import { EFFORT_IGNORED, type Quirk, REJECTS_TEMPERATURE } from "../request/quirks.ts";

export const MESSAGES_QUIRKS = [
  ["rejects-temperature", REJECTS_TEMPERATURE],
  // Claude 4.5 and earlier take a budget of thinking tokens in place of an effort.
  ["needs-thinking-budget", { words: /adaptive/i }],
  ["rejects-effort", { words: /\beffort\b/i, warning: EFFORT_IGNORED }],
  ["rejects-reply-schema", { words: /output_config|output.format|structured.output/i }],
  ["rejects-thinking", { words: /thinking|output_config/i, warning: EFFORT_IGNORED }],
] as const satisfies [string, Quirk][];

export type MessagesQuirk = (typeof MESSAGES_QUIRKS)[number][0];
