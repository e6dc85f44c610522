import {
  EFFORT_IGNORED,
  type Quirk,
  REJECTS_REPLY_SCHEMA,
  REJECTS_TEMPERATURE,
  REJECTS_TOOLS,
} from "../request/quirks.ts";

export const RESPONSES_QUIRKS = [
  ["rejects-temperature", REJECTS_TEMPERATURE],
  // A model that does not reason.
  ["rejects-include", { words: /encrypted content is not supported|['"`]include\b/i }],
  // OpenAI gives summaries only to a verified organization.
  ["rejects-summary", { words: /reasoning[. ]summar/i }],
  [
    "rejects-effort",
    {
      words:
        /reasoning[_ .]?effort|['"`]reasoning['"`]|['"`](none|minimal|low|medium|x?high|max)['"`] is not/i,
      warning: EFFORT_IGNORED,
    },
  ],
  ["rejects-max-output-tokens", { words: /\bmax_output_tokens\b/ }],
  ["rejects-reply-schema", REJECTS_REPLY_SCHEMA],
  ["rejects-tools", REJECTS_TOOLS],
] as const satisfies [string, Quirk][];

export type ResponsesQuirk = (typeof RESPONSES_QUIRKS)[number][0];
