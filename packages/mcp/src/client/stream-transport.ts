import type { Readable, Writable } from "node:stream";
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { MAX_MESSAGE } from "./options.ts";

/** One JSON message a line, over a running program's pipes. Lines that are no message, such as banners, are skipped. */
export function streamTransport(input: Readable, output: Writable, onTooLarge: () => void): Transport {
  const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE });
  const receive = (chunk: Buffer): void => {
    try {
      buffer.append(chunk);
    } catch {
      onTooLarge();
    }
    for (let more = true; more; ) {
      try {
        const message = buffer.readMessage();
        if (message) transport.onmessage?.(message);
        else more = false;
      } catch {
        // JSON that is not JSON-RPC, such as a line of the server's log.
      }
    }
  };
  const transport: Transport = {
    start: async () => void input.on("data", receive),
    send: async (message) => void output.write(serializeMessage(message)),
    async close() {
      input.off("data", receive);
      transport.onclose?.();
    },
  };
  return transport;
}
