import type { Transport } from "@modelcontextprotocol/client";

/** A transport to one server, over stdio or HTTP, with the reason why it stopped working. */
export interface Channel {
  transport: Transport;
  /** Aborts, with an error that says why, once nothing more can come from the server. */
  broken: AbortSignal;
  close(): Promise<void>;
}
