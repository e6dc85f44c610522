import type { AssistantMessage, ModelEvent, ModelReply, ModelRequest } from "@metier/core";
import type { Effort, ModelOptions } from "../options.ts";
import type { Failure } from "./failure.ts";
import type { Transport } from "./transport.ts";

/** Reasoning counts against a reply's limit, and below this one it could leave no room for the answer. */
const SMALLEST_REASONED_REPLY = 8000;

/** The events of a reply as it arrives, and then the reply. */
export type ReplyStream = AsyncGenerator<ModelEvent, ModelReply>;

/** One try at a request. */
export interface Attempt {
  events: ReplyStream;
  /** Learns from a rejection. True when the request will be worded differently next time. */
  adapt(failure: Failure): boolean | Promise<boolean>;
}

/** Speaks one API to one model. */
export type Adapter = (request: ModelRequest, signal: AbortSignal) => Attempt;

/** Queues a warning until the server accepts a request. `text` follows the model's name. */
export type Warn = (code: string, text: string) => void;

export type CreateAdapter = (options: ModelOptions, transport: Transport, warn: Warn) => Adapter;

/** The reasoning effort to ask for. A short request, such as for a summary or a yes or no, gets the server's own. */
export function effortFor(
  { reasoning }: ModelOptions,
  { maxOutputTokens = Infinity }: ModelRequest,
): Effort | undefined {
  return reasoning === "none" || maxOutputTokens >= SMALLEST_REASONED_REPLY ? reasoning : undefined;
}

/** The providers take no temperature from a request that asks for reasoning. */
export function temperatureFor(options: ModelOptions, request: ModelRequest): number | undefined {
  return (effortFor(options, request) ?? "none") === "none" ? request.temperature : undefined;
}

/** Decides whose reasoning goes back to a model: its own, until the server refuses it. */
export class Replays {
  readonly #modelId: string;
  readonly #refused = new WeakSet<object>();

  constructor(modelId: string) {
    this.#modelId = modelId;
  }

  dataOf({ replay }: AssistantMessage): unknown {
    return replay?.model === this.#modelId && !this.#refused.has(replay) ? replay.data : undefined;
  }

  /** Stops sending this request's reasoning; later reasoning still goes. False if it had none. */
  drop({ messages }: ModelRequest): boolean {
    const sent = messages.flatMap((message) =>
      message.role === "assistant" && message.replay && this.dataOf(message) ? [message.replay] : [],
    );
    for (const replay of sent) this.#refused.add(replay);
    return sent.length > 0;
  }
}
