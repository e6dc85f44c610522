import { z } from "zod";
import type { Recorder } from "./recorder.ts";
import { loadOfFile, loadsOfCommand } from "./skill-reads.ts";

const roleOf = z.object({ message: z.looseObject({ role: z.string() }) });
const content = z.array(
  z.object({
    type: z.string(),
    text: z.string().default(""),
    id: z.string().default(""),
    name: z.string().default(""),
    arguments: z.record(z.string(), z.unknown()).default({}),
  }),
);
const reply = z.object({
  content,
  model: z.string(),
  stopReason: z.string(),
  errorMessage: z.string().optional(),
  usage: z.object({ output: z.number(), totalTokens: z.number(), cost: z.object({ total: z.number() }) }),
});
const toolResult = z.object({ content, toolCallId: z.string(), isError: z.boolean() });

/** Records one event of `pi --mode json`. Throws if a known event has another shape. */
export function readPiEvent(type: string, event: unknown, recorder: Recorder): void {
  if (type !== "message_end") return;
  const { message } = roleOf.parse(event);
  if (message.role === "toolResult") {
    const { toolCallId, content: parts, isError } = toolResult.parse(message);
    recorder.result(toolCallId, parts.map(({ text }) => text).join("\n"), isError);
  }
  if (message.role !== "assistant") return;
  const { content: parts, model, stopReason, errorMessage, usage } = reply.parse(message);
  for (const { type: kind, text, id, name, arguments: input } of parts) {
    const loads = name === "read" ? loadOfFile(String(input.path)) : loadsOfCommand(String(input.command));
    if (kind === "text") recorder.say(text);
    if (kind === "toolCall") recorder.call(id, name, input, loads);
  }
  const tokens = { inputTokens: usage.totalTokens - usage.output, outputTokens: usage.output };
  recorder.usage.set(String(recorder.usage.size), tokens);
  recorder.costUsd = (recorder.costUsd ?? 0) + usage.cost.total;
  recorder.model = model;
  if (stopReason === "toolUse") recorder.end = undefined;
  else recorder.end = stopReason === "stop" ? "done" : { message: errorMessage ?? stopReason };
}
