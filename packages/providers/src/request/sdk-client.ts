import { failureOf } from "./failure.ts";
import { LONGEST_TIMER_MS } from "./send.ts";
import type { Answer, Transport } from "./transport.ts";

/** Options that leave an SDK no say over keys, headers, retries, time-outs or logs, whatever the environment holds. */
export function clientOptions(transport: Transport): {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
  maxRetries: 0;
  timeout: number;
  logLevel: "off";
} {
  return {
    // The closing slash keeps an empty address from falling back to the vendor's.
    baseURL: `${transport.root}/`,
    apiKey: "unused",
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: "off",
    // An SDK would report some errors, a proxy's refusal among them, as a time-out with no cause.
    fetch: (url, { body, signal } = {}) =>
      transport
        .fetch(String(url), { body: String(body), signal: signal ?? undefined })
        .then(toResponse, (error) => {
          throw failureOf(error);
        }),
  };
}

function toResponse({ headers, body }: Answer): Response {
  const chunks = body?.[Symbol.asyncIterator]();
  const source = {
    async pull(controller: ReadableStreamDefaultController<Uint8Array>) {
      const next = await chunks?.next();
      if (next && !next.done) controller.enqueue(next.value);
      else controller.close();
    },
    cancel: () => void chunks?.return?.(),
  };
  const type = headers.get("content-type") ?? "";
  return new Response(new ReadableStream(source, { highWaterMark: 0 }), {
    headers: { "content-type": type },
  });
}
