import { lookup as systemLookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { MetierError, messageOf, untilAborted } from "@metier/core";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type Response } from "undici";
import { addressesOf, addressIn, isLoopback } from "./addresses.ts";
import type { WebFetchOptions } from "./types.ts";

/** The most that is read of a body, once it is decompressed. */
export const MAX_BYTES = 5_000_000;
const TIMEOUT_MS = 30_000;
const HEADERS = { "user-agent": "metier", accept: "text/markdown, text/html;q=0.9, */*;q=0.8" };

/** What a server answered. */
export interface Answer {
  status: number;
  location: string | null;
  contentType: string;
  bytes: Buffer;
  isCut: boolean;
}

/** One GET, with no cookie, credential or redirect. */
export async function get(url: URL, options: WebFetchOptions & { signal: AbortSignal }): Promise<Answer> {
  const { timeoutMs = TIMEOUT_MS } = options;
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([options.signal, deadline]);
  let dispatcher: Dispatcher | undefined;
  try {
    const addresses = await untilAborted(addressesOf(url, options.resolve), signal);
    dispatcher = dispatcherFor(url, addresses, options.proxyFor?.(url.href));
    const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: "manual" });
    const { status, headers } = response;
    const contentType = headers.get("content-type") ?? "";
    return { status, location: headers.get("location"), contentType, ...(await bodyOf(response)) };
  } catch (error) {
    if (options.signal.aborted || error instanceof MetierError) throw error;
    const why = deadline.aborted ? `it took over ${timeoutMs / 1000} s` : reasonOf(error);
    const hint = isOnThisMachine(url) ? " A background job's port is reached from bash, as with curl." : "";
    throw new MetierError("fetch-failed", `${url.host} could not be read: ${why}.${hint}`);
  } finally {
    await dispatcher?.destroy();
  }
}

function dispatcherFor(
  url: URL,
  addresses: string[],
  proxy: { url: string; except?: string } | undefined,
): Dispatcher {
  const connect = { lookup: pinnedLookup(url.hostname, addresses) };
  // A plain HTTP server on this machine is out of any proxy's reach.
  if (!proxy || (url.protocol === "http:" && isOnThisMachine(url))) return new Agent({ connect });
  const address = proxy.url.includes("://") ? proxy.url : `http://${proxy.url}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error("the proxy's address must start with http:// or https://");
  const route = { httpProxy: address, httpsProxy: address, noProxy: proxy.except ?? "" };
  return new EnvHttpProxyAgent({ ...route, proxyTunnel: false, connect });
}

// The connection goes to the addresses that were judged. A second look-up could be given another answer.
function pinnedLookup(name: string, addresses: string[]): LookupFunction {
  return (hostname, options, done) => {
    if (hostname !== name) return systemLookup(hostname, options, done);
    const all = addresses.map((address) => ({ address, family: isIP(address) }));
    const [first] = all;
    if (!first) return done(new Error("no address was found for that name"), "");
    return options.all ? done(null, all) : done(null, first.address, first.family);
  };
}

function isOnThisMachine(url: URL): boolean {
  const address = addressIn(url);
  return address !== undefined && isLoopback(address);
}

async function bodyOf({ body }: Response): Promise<Pick<Answer, "bytes" | "isCut">> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, MAX_BYTES)), isCut: size > MAX_BYTES };
}

// `fetch` says only that it failed, and keeps the reason as the cause.
function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  if (error instanceof Error && error.cause instanceof Error) return reasonOf(error.cause);
  const reason = messageOf(error).replace(/\.$/, "");
  return /certificate/i.test(reason)
    ? `${reason}. The user can trust its issuer with NODE_EXTRA_CA_CERTS`
    : reason;
}
