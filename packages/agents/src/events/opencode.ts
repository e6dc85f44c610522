import { z } from "zod";
import type { Recorder } from "./recorder.ts";
import { loadOfFile } from "./skill-reads.ts";

const textEvent = z.object({ part: z.object({ text: z.string() }) });
const toolEvent = z.object({
  part: z.object({
    tool: z.string(),
    callID: z.string(),
    state: z.object({
      input: z.record(z.string(), z.unknown()),
      output: z.string().optional(),
      error: z.string().optional(),
    }),
  }),
});
const stepEvent = z.object({
  part: z.object({
    id: z.string(),
    reason: z.string(),
    cost: z.number(),
    tokens: z.object({ total: z.number().default(0), output: z.number() }),
  }),
});
const errorEvent = z.object({ error: z.unknown() });

/** Records one event of `opencode run --format json`. Throws if a known event has another shape. */
export function readOpenCodeEvent(type: string, event: unknown, recorder: Recorder): void {
  if (type === "text") recorder.say(textEvent.parse(event).part.text);
  if (type === "error") recorder.end = { message: JSON.stringify(errorEvent.parse(event).error) };
  if (type === "tool_use") {
    const { tool, callID, state } = toolEvent.parse(event).part;
    const read = tool === "read" ? loadOfFile(String(state.input.filePath)) : [];
    recorder.call(callID, tool, state.input, tool === "skill" ? [{ name: String(state.input.name) }] : read);
    recorder.result(callID, state.output ?? state.error ?? "", state.error !== undefined);
  }
  if (type !== "step_finish") return;
  const { id, reason, cost, tokens } = stepEvent.parse(event).part;
  recorder.usage.set(id, {
    inputTokens: Math.max(0, tokens.total - tokens.output),
    outputTokens: tokens.output,
  });
  recorder.costUsd = (recorder.costUsd ?? 0) + cost;
  recorder.end = reason === "tool-calls" ? undefined : "done";
}
