/** The APIs that Metier speaks: Chat Completions, OpenAI's Responses and Anthropic's Messages. */
export const APIS = ["openai", "responses", "anthropic"] as const;

/** One of `APIS`. */
export type Api = (typeof APIS)[number];

/** How much a model may reason before it answers, least first. */
export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** One of `EFFORTS`. */
export type Effort = (typeof EFFORTS)[number];

/** Where a provider answers, and the key that goes there and nowhere else. */
export interface Server {
  /** A query in it, such as Azure's `api-version`, goes with every request. */
  baseUrl: string;
  /** A local server needs none. */
  apiKey?: string;
  /** The variable that holds the key, for the message when it is missing or refused. */
  keyName?: string;
  /** Sent with every request, and masked in messages. One of them may replace the key's header. */
  headers?: Record<string, string>;
  /** An HTTP proxy, and the hosts that go without it, written as for `NO_PROXY`. */
  proxy?: { url: string; except?: string };
  /** How long the server may stay silent; five minutes by default. */
  idleTimeoutMs?: number;
}

/** What a server said of a model's context window, and when, in milliseconds since 1970. */
export interface CachedWindow {
  tokens?: number;
  checkedAt: number;
}

/** Keeps context windows between runs. A `Map` will do. */
export interface WindowCache {
  get(key: string): CachedWindow | undefined;
  set(key: string, window: CachedWindow): void;
  delete(key: string): void;
}

/** One model on one server. */
export interface ModelOptions extends Server {
  /** `provider:model`. */
  id: string;
  /** The server's own name for it. */
  model: string;
  /** In tokens, where known. It beats what the server says. */
  contextWindow?: number;
  /** By default the server chooses. */
  reasoning?: Effort;
  /** Turns look-ups on: the server is asked for the window, and for its models when it does not know this one. */
  windowCache?: WindowCache;
  /** The wait before the first retry, which doubles for each later one; 500 by default. */
  retryDelayMs?: number;
}
