/** An endpoint as it is typed or pasted, with or without its scheme, `/v1` or `/chat/completions`. */
export function parseEndpoint(typed: string): URL | undefined {
  const scheme = /^(?:localhost|[\d.]+|\[.*\]|[^/]+:\d+)(?:\/|$)/.test(typed) ? "http" : "https";
  const address = typed.includes("://") ? typed : `${scheme}://${typed}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(?:\/chat\/completions|\/responses)?\/*$/, "") || "/v1";
  return url;
}

/** Stands for a credential in what is shown. */
export const MASK = "••••";

/** An address with its password masked, or its name if that stands alone, and any key in its query. Other text is unchanged. */
export function maskAddress(text: string): string {
  if (!/^[a-z]+:\/\//i.test(text)) return text;
  return text
    .replace(/^([a-z]+:\/\/(?:[^/:@]*:(?=[^/@]))?)[^/]+@/i, `$1${MASK}@`)
    .replace(/([?&][\w-]*(?:key|token|secret|password|sig)[\w-]*=)[^&#]+/gi, `$1${MASK}`);
}
