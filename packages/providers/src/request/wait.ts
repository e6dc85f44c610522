import type { IncomingHttpHeaders } from "node:http";

/** "try again in 1m2.5s" (OpenAI, Groq), "retry after 6 seconds" (Azure), `"retryDelay": "26s"` (Gemini). */
const WAIT =
  /(?:(?:try again|retry) (?:in|after) |retryDelay\W{1,8})((?:[\d.]{1,20} ?[hms][a-z]{0,12} ?){1,3})/i;
const UNIT_MS: [RegExp, number][] = [
  [/^(?:ms|milli)/i, 1],
  [/^s/i, 1000],
  [/^m/i, 60_000],
  [/^h/i, 3_600_000],
];

/** The wait, in milliseconds, that `Retry-After` names as seconds or as a date. */
export function waitInHeaders({ "retry-after": value }: IncomingHttpHeaders): number | undefined {
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** The wait, in milliseconds, that an error's body names. */
export function waitInBody(body: string): number | undefined {
  const parts = [...(WAIT.exec(body)?.[1] ?? "").matchAll(/([\d.]+) ?([a-z]+)/gi)];
  const lengths = parts.map(
    ([, count, unit = ""]) => Number(count) * (UNIT_MS.find(([name]) => name.test(unit))?.[1] ?? 0),
  );
  return Math.ceil(lengths.reduce((sum, ms) => sum + ms, 0)) || undefined;
}
