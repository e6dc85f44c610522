/** How `web_fetch` reaches the network. */
export interface WebFetchOptions {
  /** The proxy for an address, and the hosts that go without it, as in `NO_PROXY`. */
  proxyFor?(url: string): { url: string; except?: string } | undefined;
  /** A name's addresses. By default the system's resolver gives them. */
  resolve?(hostname: string): Promise<string[]>;
  /** For one request, its body included. 30 seconds by default. */
  timeoutMs?: number;
}

/** A fetched text, as Markdown if it was HTML. */
export interface Page {
  url: string;
  text: string;
  /** The server sent more than the limit. */
  isCut: boolean;
}
