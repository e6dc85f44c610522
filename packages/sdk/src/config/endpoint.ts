/** An endpoint as it is typed or pasted, with or without its scheme, `/v1` or `/chat/completions`. */
export function parseEndpoint(typed: string): URL | undefined {
  const scheme = /^(?:localhost|[\d.]+|\[.*\]|[^/]+:\d+)(?:\/|$)/.test(typed) ? "http" : "https";
  const address = typed.includes("://") ? typed : `${scheme}://${typed}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(?:\/chat\/completions|\/responses)?\/*$/, "") || "/v1";
  return url;
}
