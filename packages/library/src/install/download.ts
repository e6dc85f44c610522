import { messageOf } from "@metier/core";
import { EnvHttpProxyAgent, fetch } from "undici";
import type { Environment } from "../folders/folders.ts";
import { SILENCE_MS, silenceNote } from "./git-errors.ts";
import type { FetchOptions } from "./types.ts";

/** Gets the files of one site, through the user's proxy. */
export interface Downloader {
  /** Undefined if the server has nothing there. Throws with a cause that is fit to show. */
  get(url: URL, maxBytes: number): Promise<Buffer | undefined>;
  close(): Promise<void>;
}

/** A name and password in `site` go to its own origin only. */
export function downloaderFor(site: URL, env: Environment, options: FetchOptions): Downloader {
  const { signal, idleTimeoutMs = SILENCE_MS } = options;
  const variable = (name: string) => env[name.toLowerCase()] || env[name] || "";
  const proxy = (name: string) => variable(name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: proxy("HTTP_PROXY"),
    httpsProxy: proxy("HTTPS_PROXY"),
    noProxy: variable("NO_PROXY"),
    proxyTunnel: false,
    headersTimeout: idleTimeoutMs,
    bodyTimeout: idleTimeoutMs,
  });
  const credentials = Buffer.from(decodeURIComponent(`${site.username}:${site.password}`)).toString("base64");

  async function get(url: URL, maxBytes: number): Promise<Buffer | undefined> {
    const isOwn = url.origin === site.origin;
    if (!isOwn && url.protocol !== "https:") throw new Error("it is on another site, and not behind HTTPS.");
    const headers = isOwn && site.username ? { authorization: `Basic ${credentials}` } : undefined;
    const response = await fetch(url.origin + url.pathname + url.search, { dispatcher, headers, signal });
    if (url.protocol === "https:" && !response.url.startsWith("https:"))
      throw new Error("it redirects to an address without HTTPS.");
    if (!response.ok) await response.body?.cancel();
    if (response.status === 404 || response.status === 410) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status}.`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over ${maxBytes / 2 ** 20} MiB.`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  return {
    get: (...request) =>
      get(...request).catch((error: unknown) => {
        if (!(error instanceof Error && error.cause)) throw error;
        const said = messageOf(error.cause);
        throw new Error(/(?:Headers|Body) Timeout/.test(said) ? silenceNote(idleTimeoutMs) : `${said}.`);
      }),
    close: () => dispatcher.destroy(),
  };
}
