/** Ways in which a server departs from the usual request, each known by the words of its rejection. */
const QUIRKS = [
  ["rejects-max-tokens", /\bmax_tokens\b/],
  ["rejects-max-completion-tokens", /\bmax_completion_tokens\b/],
  ["rejects-stream-options", /stream_options|include_usage/],
  ["rejects-reply-schema", /response[_ ]format|json[_ ]schema|structured[- _]output|grammar/i],
  [
    "needs-turn-after-tools",
    /alternate|role .?user.? after role .?tool|(consecutive|successive) .*messages/i,
  ],
  ["rejects-tools-with-reasoning", /tools with reasoning_effort/],
  [
    "rejects-tools",
    /does not support tools|--enable-auto-tool-choice|tools param requires --jinja|support tool use/i,
  ],
  ["needs-signature", /missing a .?thought_signature/i],
  ["needs-reasoning", /reasoning_content.*(must be passed|is missing)|missing .?reasoning_content/i],
  [
    "rejects-reasoning",
    /^(?!.*(must be passed|missing)).*\breasoning(_content|_details|['"`])|invalid .?signature/is,
  ],
] as const;

export type Quirk = (typeof QUIRKS)[number][0];

/** What the user loses by the way round a quirk. */
export const LOSSES: Partial<Record<Quirk, string>> = {
  "rejects-tools-with-reasoning": "takes tools over Chat Completions only with reasoning off, so it is off.",
  "rejects-tools":
    "refuses tools, so it can only talk, and load no skill but by /skill. Choose a model that calls tools, or turn that on in its server.",
};

/** The quirks that could explain a rejection, likeliest first. */
export function quirksBehind(complaint: string): Quirk[] {
  return QUIRKS.filter(([, words]) => words.test(complaint)).map(([quirk]) => quirk);
}
