import { randomBytes } from "node:crypto";
import { ApprovalPolicy } from "../approval/policy.ts";
import { compact, contextTokens, isNearlyFull, type Prompt, promptTokens } from "../compaction/compact.ts";
import { describeError, MetierError } from "../error.ts";
import { type Model, ModelError, type ModelReply, unfinishedStream, workingWindow } from "../model/model.ts";
import { estimateTokens } from "../model/tokens.ts";
import type { Conversation } from "../session/conversation.ts";
import type { Tool } from "../tool/tool.ts";
import { runCalls } from "./calls.ts";
import type { AgentEvent } from "./events.ts";

/** What one request is made with. The model is not told of `unlisted` tools, but a call of one works. */
type Setup = { system: string; tools: readonly Tool[]; unlisted?: readonly Tool[] };

/** One turn's model, context and rules. */
export interface AgentOptions {
  model: Model;
  /** Ends with the user's message. */
  conversation: Conversation;
  /** Asked before each request, so that a change counts from the next one. */
  prepare(): Setup | Promise<Setup>;
  /** By default nobody is present and nothing is granted. */
  policy?: Pick<ApprovalPolicy, "denial">;
  /** A call that is made for the model. It runs first, and the model finds it as its own. */
  firstCall?: { tool: Tool; input: unknown };
  /** Model requests in one turn; 100 by default. */
  maxSteps?: number;
  signal?: AbortSignal;
}

type Turn = AgentOptions &
  Required<Pick<AgentOptions, "policy" | "maxSteps" | "signal">> & { answer: string };

/** Runs one turn: asks the model and runs its calls, until it answers. A failure is the `end` event, never a throw. */
export async function* runAgent(options: AgentOptions): AsyncGenerator<AgentEvent, void> {
  const { policy = new ApprovalPolicy(), maxSteps = 100, signal = new AbortController().signal } = options;
  const turn: Turn = { ...options, policy, maxSteps, signal, answer: "" };
  try {
    yield* runSteps(turn);
    yield { type: "end", reason: "done", answer: turn.answer };
  } catch (error) {
    if (signal.aborted) yield { type: "end", reason: "aborted", answer: turn.answer };
    else yield { type: "end", reason: "error", answer: turn.answer, error: describeError(error) };
  }
}

async function* runSteps(turn: Turn): AsyncGenerator<AgentEvent, void> {
  yield* (await turn.model.lookUp?.(turn.signal)) ?? [];
  if (turn.firstCall) yield* runFirstCall(turn, turn.firstCall);
  for (let step = 0; step < turn.maxSteps; step++) {
    turn.signal.throwIfAborted();
    const { system, tools, unlisted = [] } = await turn.prepare();
    const prompt = {
      system,
      tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    };
    if (step === 0) yield* warnIfPromptIsLarge(turn.model, prompt);
    const reply = yield* requestWithCompaction(turn, prompt);
    await turn.conversation.append(reply.message);
    yield {
      type: "reply",
      text: turn.answer,
      usage: reply.usage,
      contextTokens: contextTokens(turn.conversation, prompt),
    };
    if (reply.message.toolCalls.length === 0) return yield* checkFinalReply(reply);
    yield* runCalls(turn, [...tools, ...unlisted], reply);
  }
  throw new MetierError(
    "step-limit",
    `Stopped after ${turn.maxSteps} steps. Ask to continue, or raise maxSteps.`,
  );
}

async function* runFirstCall(
  turn: Turn,
  { tool, input }: { tool: Tool; input: unknown },
): AsyncGenerator<AgentEvent, void> {
  // Mistral takes only ids of nine letters and digits.
  const id = `u${randomBytes(4).toString("hex")}`;
  const toolCalls = [{ id, name: tool.name, arguments: JSON.stringify(input) }];
  const message = { role: "assistant" as const, content: "", toolCalls };
  await turn.conversation.append(message);
  yield* runCalls(turn, [tool], { message, stop: "end" });
}

function* warnIfPromptIsLarge(model: Model, prompt: Prompt): Generator<AgentEvent, void> {
  const contextWindow = workingWindow(model);
  const tokens = promptTokens(prompt);
  if (tokens < contextWindow * 0.75) return;
  const message = `The system prompt and tools take about ${tokens} of the window's ${contextWindow} tokens. Shorten the instructions, or use a larger window.`;
  yield { type: "warning", code: "large-prompt", message };
}

function* checkFinalReply({ message, stop }: ModelReply): Generator<AgentEvent, void> {
  if (stop === "length")
    throw new MetierError(
      "output-limit",
      "The reply was cut by the model's length limit. Ask it to continue.",
    );
  if (!message.content.trim())
    yield { type: "warning", code: "empty-reply", message: "The model ended with an empty reply." };
}

async function* requestWithCompaction(turn: Turn, prompt: Prompt): AsyncGenerator<AgentEvent, ModelReply> {
  const upFront = isNearlyFull(turn.model, turn.conversation, prompt) && (await compact(turn, prompt));
  if (upFront) yield { type: "compaction", ...upFront };
  try {
    return yield* requestReply(turn, prompt);
  } catch (error) {
    const overflowed = error instanceof ModelError && error.code === "context-overflow";
    const compaction = overflowed && (await compact(turn, prompt, { overflowed }));
    if (!compaction) throw error;
    // The window can fill up in the middle of a reply, and a host has by then shown its start.
    if (turn.answer) yield { type: "retry", attempt: 1, delayMs: 0, reason: "The context window is full." };
    yield { type: "compaction", ...compaction };
    return yield* requestReply(turn, prompt);
  }
}

async function* requestReply(turn: Turn, prompt: Prompt): AsyncGenerator<AgentEvent, ModelReply> {
  const { model, conversation, signal } = turn;
  const request = { ...prompt, messages: [...conversation.messages] };
  turn.answer = "";
  try {
    for await (const event of model.stream(request, signal)) {
      if (event.type === "reply") {
        turn.answer = event.message.content;
        if (event.usage)
          conversation.tokenRatio = Math.max(1, event.usage.inputTokens / estimateTokens(request));
        return event;
      }
      if (event.type === "text") turn.answer += event.text;
      if (event.type === "retry") turn.answer = "";
      yield event;
    }
    throw unfinishedStream(model);
  } catch (error) {
    if (signal.aborted && turn.answer)
      await conversation.append({ role: "assistant", content: turn.answer, toolCalls: [] });
    throw error;
  }
}
