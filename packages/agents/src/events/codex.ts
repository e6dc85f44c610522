import { z } from "zod";
import type { Recorder } from "./recorder.ts";
import { loadsOfCommand } from "./skill-reads.ts";

const itemEvent = z.object({ item: z.looseObject({ id: z.string(), type: z.string() }) });
const messageItem = z.object({ text: z.string() });
const commandItem = z.object({
  command: z.string(),
  aggregated_output: z.string(),
  exit_code: z.number().nullish(),
});
const completedEvent = z.object({ usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }) });
const failedEvent = z.object({ error: z.object({ message: z.string() }) });
const NOT_CALLS = ["reasoning", "todo_list", "error"];

/** Records one event of `codex exec --json`. Throws if a known event has another shape. */
export function readCodexEvent(type: string, event: unknown, recorder: Recorder): void {
  if (type === "item.completed") readItem(itemEvent.parse(event).item, recorder);
  if (type === "turn.failed") recorder.end = failedEvent.parse(event).error;
  if (type !== "turn.completed") return;
  const { usage } = completedEvent.parse(event);
  recorder.usage.set("turn", { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens });
  recorder.end = "done";
}

function readItem({ id, type, ...item }: z.infer<typeof itemEvent>["item"], recorder: Recorder): void {
  if (type === "agent_message") recorder.say(messageItem.parse(item).text);
  else if (type === "command_execution") {
    const { command, aggregated_output: output, exit_code: code } = commandItem.parse(item);
    recorder.call(id, "bash", { command }, loadsOfCommand(command));
    recorder.result(id, code ? `${output}\nExit code ${code}` : output, code !== 0);
  } else if (!NOT_CALLS.includes(type)) {
    const { status = "completed", ...input } = item;
    recorder.call(id, type, input);
    recorder.result(id, String(status), status === "failed");
  }
}
