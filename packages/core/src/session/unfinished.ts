import { clipMiddle } from "../clip.ts";
import type { Message, ToolCall, ToolMessage } from "../model/message.ts";

const UNFINISHED = "The session stopped before this call returned. It may or may not have taken effect.";
const LISTED_CALLS = 30;
const CALL_LENGTH = 200;
const ANSWER_LENGTH = 8_000;

/** The result of a call that a session ended in. A sub-agent's log tells how far it had come. */
export function unfinishedResult({ id, name, subagent = [] }: ToolCall): ToolMessage {
  const result = { role: "tool", callId: id, name } as const;
  const last = subagent.at(-1);
  if (last?.role !== "assistant" || last.toolCalls.length > 0)
    return { ...result, content: [UNFINISHED, ...callsMadeIn(subagent)].join("\n"), isError: true };
  const words = `The session stopped before this call returned. The sub-agent's last words:\n${last.content}`;
  return { ...result, content: clipMiddle(words, ANSWER_LENGTH) };
}

/** Lines that tell a parent what its sub-agent did before it was stopped, so that nothing is done twice. */
export function callsMadeIn(messages: readonly Message[]): string[] {
  const lines = messages.flatMap((message, index) =>
    (message.role === "assistant" ? message.toolCalls : []).map((call, position) => {
      const result = messages[index + 1 + position];
      const state = result?.role !== "tool" ? "unfinished" : result.isError ? "failed" : "done";
      return `- ${call.name} ${clipMiddle(call.arguments, CALL_LENGTH)} (${state})`;
    }),
  );
  if (lines.length === 0) return [];
  const which = lines.length > LISTED_CALLS ? `last ${LISTED_CALLS} calls` : "calls";
  return [`The sub-agent's ${which} until then:`, ...lines.slice(-LISTED_CALLS)];
}
