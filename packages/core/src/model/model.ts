import { MetierError } from "../error.ts";
import type { AssistantMessage, Message } from "./message.ts";

/** A tool as a model sees it. `parameters` is a JSON Schema. */
export interface ToolDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** Everything that a model is sent for one reply. */
export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  maxOutputTokens?: number;
  /** Left out for a model that refuses it, or that was asked to reason. */
  temperature?: number;
  /** A JSON Schema for the reply's text. Not every server enforces it, so check the reply all the same. */
  replySchema?: Record<string, unknown>;
}

/** Tokens of one request. `inputTokens` is the whole prompt, cached or not. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cachedTokens?: number;
}

/** A whole reply. `stop` is `length` when the output limit cut it. */
export interface ModelReply {
  message: AssistantMessage;
  stop: "end" | "length";
  usage?: Usage;
}

/** A problem that does not stop the work. Match its `code`, not its text. */
export interface ModelWarning {
  type: "warning";
  code?: string;
  message: string;
}

/** What a model streams. `retry` voids the text before it; `reply` comes last. */
export type ModelEvent =
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  | { type: "retry"; attempt: number; delayMs: number; reason: string }
  | ModelWarning
  | ({ type: "reply" } & ModelReply);

/** The port to a language model. A stream ends with a `reply` or throws; once aborted, it throws. */
export interface Model {
  /** `provider:model`. */
  readonly id: string;
  /** In tokens, where known. The loop assumes 128,000 where it is not. */
  readonly contextWindow?: number;
  /** Asks the server about the model before a turn, which may set `contextWindow`. Gives each warning once. */
  lookUp?(signal: AbortSignal): Promise<ModelWarning[]>;
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

const ASSUMED_WINDOW = 128_000;

/** The window that a conversation is kept within. */
export function workingWindow({ contextWindow }: Model): number {
  return contextWindow ?? ASSUMED_WINDOW;
}

type ModelErrorCode =
  | "unauthorized"
  | "unknown-model"
  | "unreachable"
  | "rate-limited"
  | "context-overflow"
  | "broken-stream"
  | "rejected"
  | "server-error";

/** A request that a model's server could not answer, after any retries. */
export class ModelError extends MetierError<ModelErrorCode> {
  override name = "ModelError";
}

/** Waits for a model's whole reply, for work that has nobody to stream to. */
export async function complete(
  model: Model,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply> {
  for await (const event of model.stream(request, signal)) if (event.type === "reply") return event;
  throw unfinishedStream(model);
}

export function unfinishedStream(model: Model): ModelError {
  return new ModelError("broken-stream", `${model.id} stopped before its reply was whole. Try again.`);
}
