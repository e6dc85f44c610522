import { EnvHttpProxyAgent, request } from "undici";
import type { Server } from "../options.ts";
import { Failure } from "./failure.ts";
import type { Send } from "./send.ts";

/** Sends requests through a proxy. The library is large, so this file is loaded only when one is set. */
export function proxySender({ url, except = "" }: NonNullable<Server["proxy"]>): Send {
  const proxy = url.includes("://") ? url : `http://${url}`;
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new Failure("unreachable", "the proxy's address must start with http:// or https://");
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy: except,
    proxyTunnel: false,
  });
  return async (target, { method, headers, body, signal, timeout }) => {
    const response = await request(target, {
      dispatcher,
      method,
      headers: { ...basicAuthorization(target), ...headers },
      body,
      signal,
      headersTimeout: timeout,
      bodyTimeout: timeout,
    });
    // An abort destroys the body with an error, perhaps after its reader has gone.
    response.body.on("error", () => {});
    const release = (): void => void response.body.destroy();
    return { status: response.statusCode, headers: response.headers, body: response.body, release };
  };
}

/** A name and password in the address, which `node:http` sends by itself. */
function basicAuthorization({ username, password }: URL): Record<string, string> {
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  return username ? { authorization: `Basic ${credentials}` } : {};
}
