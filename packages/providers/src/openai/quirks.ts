import {
  EFFORT_IGNORED,
  type Quirk,
  REJECTS_REPLY_SCHEMA,
  REJECTS_TEMPERATURE,
  REJECTS_TOOLS,
} from "../request/quirks.ts";

export const CHAT_QUIRKS = [
  ["rejects-temperature", REJECTS_TEMPERATURE],
  ["rejects-max-tokens", { words: /\bmax_tokens\b/ }],
  ["rejects-max-completion-tokens", { words: /\bmax_completion_tokens\b/ }],
  ["rejects-stream-options", { words: /stream_options|include_usage/ }],
  ["rejects-reply-schema", REJECTS_REPLY_SCHEMA],
  ["rejects-cache-control", { words: /cache_control|content.*\b(string|array)\b/i }],
  [
    "needs-turn-after-tools",
    { words: /alternate|role .?user.? after role .?tool|(consecutive|successive) .*messages/i },
  ],
  [
    "rejects-tools-with-reasoning",
    {
      words: /tools with reasoning_effort/,
      warning: ["reasoning-off", "takes tools over Chat Completions only with reasoning off, so it is off."],
    },
  ],
  [
    "rejects-effort",
    {
      words: /reasoning[_ .]?effort|does not support (thinking|reasoning)|(think|reasoning) value/i,
      warning: EFFORT_IGNORED,
    },
  ],
  ["rejects-tools", REJECTS_TOOLS],
  ["needs-signature", { words: /missing a .?thought_signature/i }],
  [
    "needs-reasoning",
    { words: /reasoning_content.*(must be passed|is missing)|missing .?reasoning_content/i },
  ],
  [
    "rejects-reasoning",
    { words: /^(?!.*(must be passed|missing)).*\breasoning(_content|_details|['"`])|invalid .?signature/is },
  ],
] as const satisfies [string, Quirk][];

export type ChatQuirk = (typeof CHAT_QUIRKS)[number][0];
