import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { parseJson } from "../json.ts";
import type { Api, Server } from "../options.ts";
import { type Address, isLoopback, parseAddress } from "./address.ts";
import { Failure, reportedFailure } from "./failure.ts";
import { MAX_RESPONSE_BYTES, tooLong } from "./limits.ts";
import { GRACE_MS, type Incoming, LONGEST_TIMER_MS, type Outgoing, type Send, sendDirect } from "./send.ts";
import { waitInHeaders } from "./wait.ts";

const IDLE_TIMEOUT_MS = 300_000;
/** Keep-alive pings can go on for ever, so a whole reply has a bound too: an hour by default. */
const IDLE_TIMEOUTS_PER_REPLY = 12;
const MAX_REDIRECTS = 3;
const ERROR_BODY_LIMIT = 64 * 1024;
const ANTHROPIC_VERSION = "2023-06-01";

export interface CallOptions {
  /** With a body the request is a POST. */
  body?: string;
  signal?: AbortSignal;
  background?: boolean;
}

/** The part of a `Response` that is read. Making a whole one loads Node's `fetch`, a sixth of a start. */
export interface Answer {
  headers: { get(name: "content-type"): string | null };
  body: AsyncIterable<Uint8Array> | null;
}

/** The way to one server. Every request to it, an SDK's too, takes this way. */
export interface Transport extends Address {
  fetch(url: string, options: CallOptions): Promise<Answer>;
}

export function createTransport(server: Server, api: Api): Transport {
  const address = parseAddress(server.baseUrl, api);
  const headers = headersFor(server, api);
  const timeout = server.idleTimeoutMs ?? IDLE_TIMEOUT_MS;
  const proxy = proxyFor(server);
  let proxied: Promise<Send> | undefined;
  return {
    ...address,
    async fetch(route, { body, signal, background }) {
      const url = new URL(route);
      url.search = [address.query, url.search.slice(1)].filter(Boolean).join("&");
      if (proxy) proxied ??= import("./proxy.ts").then(({ proxySender }) => proxySender(proxy));
      const method = body === undefined ? "GET" : "POST";
      const outgoing = {
        method,
        headers,
        body: body && wellFormed(body),
        signal,
        timeout,
        background,
      } as const;
      return fetchWithRedirects((await proxied) ?? sendDirect, url, outgoing);
    },
  };
}

/** The proxy that may apply. A plain HTTP server on this machine is out of any proxy's reach. */
export function proxyFor({ baseUrl, proxy }: Server): Server["proxy"] {
  return /^\s*http:/i.test(baseUrl) && isLoopback(baseUrl) ? undefined : proxy;
}

export async function fetchJson(transport: Transport, url: string, options: CallOptions): Promise<unknown> {
  const value = parseJson(await textOfAnswer(await transport.fetch(url, options)));
  if (value === undefined) throw new Failure("not-an-api", "its answer is not JSON");
  return value;
}

export async function textOfAnswer({ body }: Answer): Promise<string> {
  return body ? text(body) : "";
}

function headersFor({ apiKey, headers = {} }: Server, api: Api): Record<string, string> {
  const key = apiKey?.trim();
  return {
    "user-agent": "metier",
    ...(api === "anthropic" && { "anthropic-version": ANTHROPIC_VERSION }),
    ...(key && (api === "anthropic" ? { "x-api-key": key } : { authorization: `Bearer ${key}` })),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    "content-type": "application/json",
  };
}

/** Servers reject JSON that holds half of a surrogate pair, which clipping a tool's output can leave. */
function wellFormed(json: string): string {
  return json.replace(/\\(?:\\|ud[89a-f][\da-f]{2})/g, (found) => (found === "\\\\" ? found : "\uFFFD"));
}

async function fetchWithRedirects(send: Send, url: URL, outgoing: Outgoing, redirects = 0): Promise<Answer> {
  const incoming = await send(url, outgoing);
  const { status, headers } = incoming;
  setDeadline(incoming, outgoing.timeout * IDLE_TIMEOUTS_PER_REPLY);
  const type = String(headers["content-type"] ?? "");
  if (status === 200 && !type.includes("html"))
    return { headers: { get: () => type }, body: bodyOf(incoming) };

  const body = await errorBody(incoming);
  if (status === 200) throw new Failure("not-an-api", "it answers with a web page");
  if (status >= 400 || !headers.location) throw reportedFailure(body, status, waitInHeaders(headers));
  const next = new URL(headers.location, url);
  if (next.origin === url.origin && status >= 307 && redirects < MAX_REDIRECTS)
    return fetchWithRedirects(send, next, outgoing, redirects + 1);
  throw new Failure("not-an-api", `it redirects to ${next.origin}${next.pathname}, which is not followed`);
}

function setDeadline({ body }: Incoming, ms: number): void {
  const giveUp = () => body.destroy(new Failure("stalled", `it had not ended after ${ms / 1000} s`));
  const timer = setTimeout(giveUp, Math.min(ms, LONGEST_TIMER_MS)).unref();
  body.on("close", () => clearTimeout(timer));
}

async function* bodyOf({ body, release }: Incoming): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > MAX_RESPONSE_BYTES) {
        body.destroy();
        throw tooLong(MAX_RESPONSE_BYTES);
      }
      yield chunk;
    }
  } finally {
    if (!body.destroyed) release();
  }
}

/** The status has said what is wrong, so a body that is cut or never ends counts as far as it came. */
async function errorBody({ body }: Incoming): Promise<string> {
  let start = "";
  const timer = setTimeout(() => body.destroy(), GRACE_MS);
  body.setEncoding("utf8").on("data", (chunk) => {
    start += chunk;
    if (start.length > ERROR_BODY_LIMIT) body.destroy();
  });
  await finished(body).catch(() => {});
  clearTimeout(timer);
  return start;
}
