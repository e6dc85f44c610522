import {
  isJSONRPCErrorResponse,
  type JSONRPCMessage,
  type ProtocolEra,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/** The SDK's stdio transport, with a signal for its closing, and the older revisions' code for a missing resource. */
export class ServerTransport extends StdioServerTransport {
  readonly #closing = new AbortController();
  readonly closed: AbortSignal = this.#closing.signal;
  era: ProtocolEra | undefined;

  // The SDK sends the 2026 revision's -32602 to every client, but older ones look for -32002.
  override send(message: JSONRPCMessage): Promise<void> {
    if (this.era !== "legacy" || !isJSONRPCErrorResponse(message) || !Object(message.error.data).uri)
      return super.send(message);
    return super.send({ ...message, error: { ...message.error, code: ProtocolErrorCode.ResourceNotFound } });
  }

  override async close(): Promise<void> {
    await super.close();
    this.#closing.abort();
  }
}
