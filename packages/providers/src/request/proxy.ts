import { untilAborted } from "@metier/core";
import { EnvHttpProxyAgent, request } from "undici";
import type { Server } from "../options.ts";
import { Failure } from "./failure.ts";
import { LONGEST_TIMER_MS, type Send, stalled } from "./send.ts";

/** Sends requests through a proxy. The library is large, so this file is loaded only when one is set. */
export function proxySender({ url, except = "" }: NonNullable<Server["proxy"]>): Send {
  const proxy = url.includes("://") ? url : `http://${url}`;
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new Failure("unreachable", "the proxy's address must start with http:// or https://");
  const settings = { httpProxy: proxy, httpsProxy: proxy, noProxy: except, proxyTunnel: false };
  // Until a tunnel is open, only destroying its dispatcher ends the wait. So each request has one to itself.
  const idle: EnvHttpProxyAgent[] = [];
  return async (target, { method, headers, body, signal, timeout }) => {
    signal?.throwIfAborted();
    const dispatcher = idle.pop() ?? new EnvHttpProxyAgent(settings);
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), Math.min(timeout, LONGEST_TIMER_MS));
    const sending = request(target, {
      dispatcher,
      method,
      headers: { ...basicAuthorization(target), ...headers },
      body,
      signal,
      headersTimeout: timeout,
      bodyTimeout: timeout,
    });
    const response = await untilAborted(
      sending,
      AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]),
    )
      .catch((error) => {
        void dispatcher.destroy();
        throw silence.signal.aborted ? stalled(timeout) : error;
      })
      .finally(() => clearTimeout(timer));
    // An abort destroys the body with an error, perhaps after its reader has gone.
    response.body.on("error", () => {}).on("close", () => idle.push(dispatcher));
    const release = (): void => void response.body.destroy();
    return { status: response.statusCode, headers: response.headers, body: response.body, release };
  };
}

/** A name and password in the address, which `node:http` sends by itself. */
function basicAuthorization({ username, password }: URL): Record<string, string> {
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  return username ? { authorization: `Basic ${credentials}` } : {};
}
