import { maskSecrets } from "../gate/secrets.ts";
import { namedValuesIn } from "./named-values.ts";

const MASK = "[masked]";
const WEB_TOKEN = /\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,2000}/g;

/**
 * Masks what the gate knows for a credential, and any value that is named as one, however short.
 * Whatever is kept of a session goes through this: its log, the ledger, transcripts and reports.
 */
export function maskCredentials(source: string): string {
  const text = maskSecrets(source).replace(WEB_TOKEN, MASK);
  let [masked, from] = ["", 0];
  for (const [start, end] of namedValuesIn(text)) {
    if (start >= from) masked += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return masked + text.slice(from);
}

/** Plain JSON with `maskCredentials` applied to each text in it. A field's name counts as a name for its value. */
export function maskData<Data>(data: Data): Data {
  const mask = (key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    const start = `"${key}": "`;
    const isNamed = namedValuesIn(`${start}${value.slice(0, 200)}"`).some(([at]) => at === start.length);
    return isNamed && !/\s/.test(value) ? MASK : maskCredentials(value);
  };
  return JSON.parse(JSON.stringify(data, mask));
}
