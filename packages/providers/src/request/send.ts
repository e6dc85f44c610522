import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { Failure } from "./failure.ts";

export const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How long the rest of a response may take once all that matters of it has come. */
export const GRACE_MS = 2_000;

export interface Outgoing {
  method: "GET" | "POST";
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal | undefined;
  /** How long the server may stay silent, in milliseconds. */
  timeout: number;
  /** The process may exit without waiting for the answer. */
  background?: boolean;
}

export interface Incoming {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
  /** Gives up the rest of the body. */
  release(): void;
}

/** Sends one request, and resolves once its response's headers have come. */
export type Send = (url: URL, outgoing: Outgoing) => Promise<Incoming>;

/** Uses `node:http`, because Node's `fetch` compiles its HTTP parser anew in each process, which delays the exit. */
export async function sendDirect(url: URL, outgoing: Outgoing): Promise<Incoming> {
  const { body, signal, background, ...options } = outgoing;
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const sending = request(url, options, (message) => {
      response = message;
      const release = (): void => {
        // Reading to the end keeps the connection for the next request.
        message.socket?.unref();
        const timer = setTimeout(() => message.destroy(), GRACE_MS).unref();
        message.resume().on("close", () => clearTimeout(timer));
      };
      resolve({ status: message.statusCode ?? 0, headers: message.headers, body: message, release });
    });
    // Node's own `signal` option throws an uncaught error when a response has arrived but is not yet read.
    signal?.addEventListener("abort", () => (response ?? sending).destroy());
    if (background) sending.on("socket", (socket) => socket.unref());
    sending.on("timeout", () => (response ?? sending).destroy(stalled(options.timeout)));
    sending.on("error", (error: NodeJS.ErrnoException) => {
      // A kept-alive connection that the server has closed meanwhile is no failure of this request.
      if (!response && sending.reusedSocket && error.code === "ECONNRESET")
        resolve(sendDirect(url, outgoing));
      else reject(error);
    });
    sending.end(body);
  });
}

export function stalled(timeout: number): Failure {
  return new Failure("stalled", `nothing came for ${timeout / 1000} s`);
}
