import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@metier/core";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Channel } from "./channel.ts";
import { type Endpoint, MAX_MESSAGE, TOO_LARGE } from "./options.ts";

const END_SESSION_MS = 1_000;

/** Speaks streamable HTTP. A reply that is too large or is cut off breaks the channel, so that no call waits for it. */
export function openHttpChannel({ url, headers }: Endpoint): Channel {
  const broken = new AbortController();
  const transport = new StreamableHTTPClientTransport(addressOf(url), {
    requestInit: { headers: headersOf(headers) },
    async fetch(address, init) {
      const response = await fetch(address, init);
      // A GET is the standing stream of notifications, which has no end.
      if (init?.method !== "POST" || response.status !== 200 || !response.body) return response;
      const { readable, writable } = bounded(() => broken.abort(new Error(TOO_LARGE)));
      response.body.pipeTo(writable).catch((error: unknown) => {
        // The SDK cancels, with no reason, a body that it does not need, and aborts a request to cancel its call.
        if (error && !init.signal?.aborted)
          broken.abort(new Error(`its reply was cut off (${messageOf(error)})`));
      });
      return new Response(readable, response);
    },
  });
  return {
    transport,
    broken: broken.signal,
    async close() {
      const ending = transport.terminateSession().catch(() => {});
      await Promise.race([ending, sleep(END_SESSION_MS, undefined, { ref: false })]);
    },
  };
}

// What `fetch` says of a bad address or header quotes it, secret and all.
function addressOf(url: string): URL {
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol))
    throw new Error('its "url" must start with http:// or https://');
  if (address.username || address.password)
    throw new Error('move the password in its "url" to an Authorization header');
  return address;
}

function headersOf(given: Endpoint["headers"] = {}): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      throw new Error(`its header "${name}" has a character that HTTP does not allow`);
    }
  }
  return headers;
}

function bounded(onExcess: () => void): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= MAX_MESSAGE) return controller.enqueue(chunk);
      onExcess();
      controller.terminate();
    },
  });
}
