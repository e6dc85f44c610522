import type { ApprovalPolicy } from "../approval/policy.ts";
import { clipMiddle } from "../clip.ts";
import { messageOf } from "../error.ts";
import type { Preview, ToolCall, ToolResult } from "../model/message.ts";
import type { Model, ModelReply } from "../model/model.ts";
import type { Conversation } from "../session/conversation.ts";
import { savedPreview } from "../session/display.ts";
import { type Tool, type ToolContext, type ToolPlan, toolError } from "../tool/tool.ts";
import type { AgentEvent } from "./events.ts";

const OUTPUT_LIMIT = 30_000;
const MAX_PARALLEL = 8;
const MAX_PLANS = 20;

interface Turn {
  model: Model;
  conversation: Conversation;
  policy: Pick<ApprovalPolicy, "denial">;
  signal: AbortSignal;
}

interface CallOutcome {
  result: ToolResult;
  denied: boolean;
}

interface RunningCall {
  call: ToolCall;
  /** A call that was refused before it had a plan has none. */
  preview?: Preview;
  outputLimit: number;
  outcome: Promise<CallOutcome>;
}

/** Gives every call of a reply its result, in order. Neighbouring `SAFE` calls run together; any other runs alone. */
export async function* runCalls(
  turn: Turn,
  tools: readonly Tool[],
  reply: ModelReply,
): AsyncGenerator<AgentEvent, void> {
  const running: RunningCall[] = [];
  for (const call of reply.message.toolCalls) {
    const tool = tools.find(({ name }) => name === call.name);
    // As many characters as the window has tokens is about a quarter of it.
    const outputLimit = tool?.outputLimit ?? Math.min(OUTPUT_LIMIT, turn.model.contextWindow ?? Infinity);
    const context = {
      signal: turn.signal,
      messages: turn.conversation.messages,
      outputLimit,
      callId: call.id,
    };
    const plan = tool ? await planCall(tool, call, reply.stop, context) : unknownTool(call, tools);
    const runsAlone =
      "run" in plan && ((plan.riskLevel ?? "SAFE") !== "SAFE" || plan.ruleVerdict === "HIGH_RISK");
    if (runsAlone) yield* collectResults(turn, running);
    const preview = "run" in plan ? plan.preview : undefined;
    yield { type: "tool-start", id: call.id, name: call.name, preview: preview ?? { summary: call.name } };
    running.push({
      call,
      preview,
      outputLimit,
      outcome: approveAndRun(turn.policy, call.name, plan, context),
    });
    if (runsAlone || running.length === MAX_PARALLEL) yield* collectResults(turn, running);
  }
  yield* collectResults(turn, running);
}

function unknownTool(call: ToolCall, tools: readonly Tool[]): ToolResult {
  return toolError(
    `There is no tool "${call.name}". The tools are: ${tools.map(({ name }) => name).join(", ") || "none"}.`,
  );
}

async function planCall(
  tool: Tool,
  call: ToolCall,
  stop: ModelReply["stop"],
  context: ToolContext,
): Promise<ToolPlan | ToolResult> {
  let input: unknown;
  try {
    input = JSON.parse(call.arguments.trim() || (stop === "end" ? "{}" : ""));
  } catch (error) {
    if (stop === "length")
      return toolError("Your reply hit the length limit inside this call. Send less at a time.");
    return toolError(`The arguments are not valid JSON (${messageOf(error)}). Call ${tool.name} again.`);
  }
  try {
    context.signal.throwIfAborted();
    return await tool.plan(input, context);
  } catch (error) {
    return errorResult(error, context.signal);
  }
}

async function approveAndRun(
  policy: Turn["policy"],
  name: string,
  first: ToolPlan | ToolResult,
  context: ToolContext,
): Promise<CallOutcome> {
  let next = first;
  try {
    for (let plans = 0; "run" in next; plans++) {
      if (plans === MAX_PLANS) throw new Error("What this call would change keeps changing. Try again.");
      const denial = await policy.denial(name, next, context);
      context.signal.throwIfAborted();
      if (denial) return { result: toolError(denial), denied: true };
      next = await next.run();
    }
    return { result: next, denied: false };
  } catch (error) {
    return { result: errorResult(error, context.signal), denied: false };
  }
}

function errorResult(error: unknown, signal: AbortSignal): ToolResult {
  return toolError(signal.aborted ? "The user interrupted this call." : messageOf(error));
}

async function* collectResults(
  { conversation }: Turn,
  running: RunningCall[],
): AsyncGenerator<AgentEvent, void> {
  for (const { call, preview, outputLimit, outcome } of running.splice(0)) {
    const { result: whole, denied } = await outcome;
    const content = clipMiddle(whole.content, outputLimit);
    const result = content === whole.content ? whole : { ...whole, content, retained: undefined };
    const display = preview && { preview: savedPreview(preview), ...(denied && { denied }) };
    await conversation.append({ ...result, role: "tool", callId: call.id, name: call.name }, display);
    yield { type: "tool-end", id: call.id, name: call.name, result, denied };
  }
}
