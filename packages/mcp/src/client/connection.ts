import { once } from "node:events";
import {
  type CallToolResult,
  Client,
  type Implementation,
  type RequestOptions,
  SdkHttpError,
  type Tool as ServerTool,
  specTypeSchemas,
} from "@modelcontextprotocol/client";
import type { Channel } from "./channel.ts";
import { mayWantNewerRevision } from "./failure.ts";
import { openHttpChannel } from "./http.ts";
import type { McpServerOptions } from "./options.ts";
import { openStdioChannel } from "./stdio.ts";

const START_SECONDS = 20;
const CALL_SECONDS = 120;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MAX_PAGES = 200;

interface Session {
  client: Client;
  channel: Channel;
  ready: Promise<void>;
  ended?: Promise<void>;
}

/** One server. If it goes away, the next request starts it again. */
export class Connection {
  readonly #options: McpServerOptions;
  readonly #identity: Implementation;
  readonly #sessions: Session[] = [];
  #current: Session | undefined;
  #closed = false;
  /**
   * `initialize` comes first, and the 2026 revision's `server/discover` only if that is refused. The other order
   * would hang or kill the older servers that ignore, or exit on, a request that they do not know.
   */
  #mode: "legacy" | "auto" = "legacy";

  constructor(options: McpServerOptions, identity: Implementation) {
    this.#options = options;
    this.#identity = identity;
  }

  /** Connects, and returns the server's tools unchecked. */
  async listTools(signal?: AbortSignal): Promise<unknown[]> {
    const session = this.#open();
    try {
      return await this.#request(session, START_SECONDS, signal, listEveryPage);
    } catch (error) {
      const isConnected = session.client.getServerCapabilities() !== undefined;
      if (isConnected || this.#mode === "auto" || !mayWantNewerRevision(error)) throw error;
      this.#mode = "auto";
      await this.#end(session);
      return this.listTools(signal);
    }
  }

  /** `tool` is as the server listed it: its schema can ask for arguments to be repeated as HTTP headers. */
  async callTool(
    tool: ServerTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const call = (session: Session): Promise<CallToolResult> =>
      this.#request(session, CALL_SECONDS, signal, (client, options) =>
        client.callTool({ name: tool.name, arguments: input }, { ...options, toolDefinition: tool }),
      );
    const session = this.#open();
    try {
      return await call(session);
    } catch (error) {
      // 404 is how a server says that it has forgotten the session. It ran nothing, so the call is safe to repeat.
      if (!(error instanceof SdkHttpError && error.status === 404)) throw error;
      // The old session stays open for the calls beside this one, which have yet to hear the same.
      if (this.#current === session) this.#current = undefined;
      return call(this.#open());
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#sessions.map((session) => this.#end(session)));
  }

  /** Runs `work` once the session is ready. Fails when the time is up, the server goes or `signal` aborts. */
  async #request<Result>(
    { client, channel, ready }: Session,
    defaultSeconds: number,
    signal: AbortSignal | undefined,
    work: (client: Client, options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const seconds = this.#options.timeout ?? defaultSeconds;
    const late = new AbortController();
    const stop = AbortSignal.any([late.signal, channel.broken, ...(signal ? [signal] : [])]);
    stop.throwIfAborted();
    const timer = setTimeout(
      () => late.abort(new Error(`it did not answer within ${seconds} s; its "timeout" allows more`)),
      Math.min(seconds * 1_000, LONGEST_TIMER_MS),
    );
    const done = new AbortController();
    try {
      await Promise.race([ready, once(stop, "abort", { signal: done.signal })]);
      stop.throwIfAborted();
      return await work(client, { signal: stop, timeout: LONGEST_TIMER_MS });
    } catch (error) {
      // The SDK reports every abort as a time-out of its own.
      throw stop.aborted ? stop.reason : error;
    } finally {
      clearTimeout(timer);
      done.abort();
    }
  }

  #open(): Session {
    if (this.#closed) throw new Error("its connection is closed");
    if (this.#current) return this.#current;
    const channel = "url" in this.#options ? openHttpChannel(this.#options) : openStdioChannel(this.#options);
    const client = new Client(this.#identity, { versionNegotiation: { mode: this.#mode } });
    const ready = client.connect(channel.transport, { timeout: LONGEST_TIMER_MS });
    const session = { client, channel, ready };
    ready.catch(() => this.#end(session));
    channel.broken.addEventListener("abort", () => this.#end(session));
    this.#sessions.push(session);
    this.#current = session;
    return session;
  }

  #end(session: Session): Promise<void> {
    if (this.#current === session) this.#current = undefined;
    // The transport is closed, not the client, which does not hold it until the revision is agreed.
    session.ended ??= session.channel.close().then(() => session.channel.transport.close());
    return session.ended;
  }
}

/** The SDK's own `listTools` would refuse the whole list over one malformed entry. */
async function listEveryPage(client: Client, options: RequestOptions): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const pages: unknown[] = [];
  const cursors = new Set<string | undefined>([undefined]);
  // A set visits what is added while it is walked, and a cursor that comes round again adds nothing.
  for (const cursor of cursors) {
    if (pages.length === MAX_PAGES) throw new Error(`its list of tools runs past ${MAX_PAGES} pages`);
    const request = { method: "tools/list", params: { cursor } };
    const page = await client.request(request, specTypeSchemas.PaginatedResult, options);
    pages.push(page.tools ?? []);
    cursors.add(page.nextCursor || undefined);
  }
  return pages.flat();
}
