import { z } from "zod";
import type { Recorder } from "./recorder.ts";
import { loadOfFile, loadsOfCommand, type SkillLoad } from "./skill-reads.ts";

const count = z.number().nullish();
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
const textBlocks = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]);
const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
  content: textBlocks.optional().catch(undefined),
  is_error: z.boolean().optional(),
});

/** A message, as both the event stream and the session log hold it. */
export const claudeMessage = z.object({
  id: z.string().optional(),
  model: z.string().optional(),
  content: z.union([
    z.string().transform((text) => [blockSchema.parse({ type: "text", text })]),
    z.array(blockSchema),
  ]),
  usage: usageSchema.optional(),
});

const messageEvent = z.object({ message: claudeMessage, parent_tool_use_id: z.string().nullish() });
const systemEvent = z.object({ model: z.string().optional() });
const modelUsage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
});
const resultEvent = z.object({
  subtype: z.string(),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  api_error_status: count,
  total_cost_usd: z.number().optional(),
  usage: usageSchema.optional(),
  modelUsage: z.record(z.string(), modelUsage).optional(),
});

/** Records one event of `claude --output-format stream-json`. Throws if a known event has another shape. */
export function readClaudeEvent(type: string, event: unknown, recorder: Recorder): void {
  if (type === "system") recorder.model ??= systemEvent.parse(event).model;
  if (type === "result") readResult(resultEvent.parse(event), recorder);
  if (type !== "assistant" && type !== "user") return;
  const { message, parent_tool_use_id: parent } = messageEvent.parse(event);
  if (message.usage) recorder.usage.set(message.id ?? "", usageOf(message.usage));
  recordBlocks(message.content, recorder, type === "assistant" && !parent);
}

/** Records a message's calls and results, and its text if the main agent wrote it. */
export function recordBlocks(
  blocks: z.infer<typeof blockSchema>[],
  recorder: Recorder,
  isReply: boolean,
): void {
  for (const { type, text = "", id = "", name = "", input = {}, ...result } of blocks) {
    if (type === "text" && isReply) recorder.say(text);
    if (type === "tool_use") recorder.call(id, name, input, loadsOf(name, input));
    if (type !== "tool_result") continue;
    const { content = "", tool_use_id: callId = "", is_error: isError } = result;
    const output = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
    recorder.result(callId, output, isError);
  }
}

function loadsOf(tool: string, { skill, command, file_path: path }: Record<string, unknown>): SkillLoad[] {
  if (tool === "Skill") return [{ name: String(skill ?? command).replace(/^\//, "") }];
  if (tool === "Read") return loadOfFile(String(path));
  return tool === "Bash" ? loadsOfCommand(String(command)) : [];
}

function readResult(event: z.infer<typeof resultEvent>, recorder: Recorder): void {
  // Only the totals by model take in sub-agents.
  const totals: z.infer<typeof usageSchema>[] = Object.values(event.modelUsage ?? {}).map((each) => ({
    input_tokens: each.inputTokens,
    output_tokens: each.outputTokens,
    cache_read_input_tokens: each.cacheReadInputTokens,
    cache_creation_input_tokens: each.cacheCreationInputTokens,
  }));
  if (totals.length === 0 && event.usage) totals.push(event.usage);
  if (totals.length > 0) recorder.usage.clear();
  for (const [index, total] of totals.entries()) recorder.usage.set(`total ${index}`, usageOf(total));
  recorder.costUsd = event.total_cost_usd;
  const failed = event.is_error || event.subtype !== "success";
  const message = event.result ?? event.errors?.join(" ") ?? event.subtype;
  if (!failed) recorder.answer = event.result ?? recorder.answer;
  recorder.end = failed ? { message, status: event.api_error_status } : "done";
}

function usageOf(usage: z.infer<typeof usageSchema>): { inputTokens: number; outputTokens: number } {
  const cached = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  return { inputTokens: (usage.input_tokens ?? 0) + cached, outputTokens: usage.output_tokens ?? 0 };
}
