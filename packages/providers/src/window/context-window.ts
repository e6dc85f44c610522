import type { ModelWarning } from "@metier/core";
import type { Api, CachedWindow, ModelOptions } from "../options.ts";
import { hostnameOf, isLocal } from "../request/address.ts";
import { failureOf } from "../request/failure.ts";
import type { CallOptions, Transport } from "../request/transport.ts";
import { askServer, OLLAMA_DEFAULT, type ServerWindow } from "./ask-server.ts";

/** Each request pays for the whole context again, and some providers charge more above this size. */
const WORKING_LIMIT = 200_000;
/** A local server may be restarted with another window at any time. */
const FRESH_MS = { local: 60_000, hosted: 24 * 3_600_000 };

/** One model's context window: the user's figure, else the server's, which is cached between runs. */
export class ContextWindow {
  readonly #options: ModelOptions & { api: Api };
  readonly #transport: Transport;
  readonly #key: string;
  #known?: CachedWindow;
  #requestLimit?: number;

  constructor(options: ModelOptions & { api: Api }, transport: Transport) {
    this.#options = options;
    this.#transport = transport;
    this.#key = `${transport.root} ${options.model}`;
    this.#known = options.windowCache?.get(this.#key);
  }

  get tokens(): number | undefined {
    const learned = this.#known?.tokens && Math.min(this.#known.tokens, WORKING_LIMIT);
    const window = this.#options.contextWindow ?? learned;
    return this.#requestLimit ? Math.min(window ?? WORKING_LIMIT, this.#requestLimit) : window;
  }

  /** Waits for the server only if nothing is cached. An old figure is used, and refreshed in the background. */
  async lookUp(signal: AbortSignal): Promise<ModelWarning[]> {
    if (!this.#shouldAsk()) return [];
    if (this.#known) {
      const freshMs = FRESH_MS[isLocal(this.#transport.root) ? "local" : "hosted"];
      if (Date.now() - this.#known.checkedAt > freshMs) void this.#ask({ background: true });
      return [];
    }
    const { tokens = Infinity, isOllama } = await this.#ask({ signal });
    if (!isOllama || tokens > OLLAMA_DEFAULT) return [];
    const message =
      `Ollama gives ${this.#options.model} a context of only ${tokens.toLocaleString("en")} tokens, and drops what does not fit. ` +
      "Restart it with `OLLAMA_CONTEXT_LENGTH=64000 ollama serve`, or raise the context length in its app's settings.";
    return [{ type: "warning", code: "small-window", message }];
  }

  /** Takes in a server's complaint that a request was too large. */
  overflowed(complaint: string): void {
    // An account's tokens a minute bound each request, whatever the model's window.
    const limit = Number(/\bLimit:? (\d+), Requested/i.exec(complaint)?.[1]);
    if (limit) this.#requestLimit = limit;
    else if (this.#known?.tokens) void this.#ask({ background: true });
  }

  #shouldAsk(): boolean {
    const { id, contextWindow, windowCache } = this.#options;
    // OpenAI's list holds no windows.
    if (!windowCache || hostnameOf(this.#transport.root).endsWith("api.openai.com")) return false;
    // Ollama cuts a prompt to its own window, whatever the user has told Metier.
    return !contextWindow || id.startsWith("ollama:") || this.#transport.host.endsWith(":11434");
  }

  async #ask(options: CallOptions): Promise<ServerWindow> {
    try {
      const found = await askServer(this.#transport, this.#options, options);
      this.#known = { tokens: found.tokens, checkedAt: Date.now() };
      // The user is likely to raise so small a window before the next run, which must then see the new one.
      if ((found.tokens ?? Infinity) > OLLAMA_DEFAULT) this.#options.windowCache?.set(this.#key, this.#known);
      else this.#options.windowCache?.delete(this.#key);
      return found;
    } catch (error) {
      // A slow or failing server is from now on asked in the background. One that is down costs no wait.
      const isDown = ["unreachable", "certificate"].includes(failureOf(error).kind);
      if (this.#known || isDown || options.signal?.aborted) return {};
      this.#known = { checkedAt: 0 };
      this.#options.windowCache?.set(this.#key, this.#known);
      return {};
    }
  }
}
