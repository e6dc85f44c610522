import type { Message, Retained, ToolResult } from "@metier/core";

const FIRST_PAGE = /^skill:([^#]+)$/;
const SUBJECTS = ["command", "pattern", "path", "name", "query", "source", "description", "question"];

/** One thing that happened in a saved session. A call without a result was cut short, or still runs. */
export type TranscriptStep =
  | { kind: "user"; text: string }
  | { kind: "answer"; text: string }
  | { kind: "skill"; id: string }
  | {
      kind: "call";
      id: string;
      name: string;
      subject: string;
      input: string;
      result?: ToolResult;
      /** The steps of the sub-agent that it ran. */
      subagent?: TranscriptStep[];
    };

/** A transcript as a host shows it: each call with its result, and each skill where it was loaded. */
export function stepsOf(transcript: readonly Message[]): TranscriptStep[] {
  const steps: TranscriptStep[] = [];
  for (const message of transcript) {
    if (message.role === "user") {
      steps.push({ kind: "user", text: message.content }, ...loadsIn(message.attachments ?? []));
    } else if (message.role === "assistant") {
      if (message.content.trim()) steps.push({ kind: "answer", text: message.content });
      for (const { id, name, arguments: json, subagent } of message.toolCalls)
        steps.push({
          kind: "call",
          id,
          name,
          ...readable(json),
          ...(subagent && { subagent: stepsOf(subagent) }),
        });
    } else {
      const call = steps.findLast((step) => step.kind === "call" && step.id === message.callId);
      if (call?.kind === "call") call.result = message;
      steps.push(...loadsIn([message]));
    }
  }
  return steps;
}

function loadsIn(texts: readonly { retained?: Retained }[]): TranscriptStep[] {
  const ids = texts.flatMap(({ retained }) => FIRST_PAGE.exec(retained?.key ?? "")?.[1] ?? []);
  return ids.map((id) => ({ kind: "skill", id }));
}

// A log keeps a call's arguments, as the model wrote them, and not the preview that its tool made of them.
function readable(json: string): { subject: string; input: string } {
  try {
    const parsed: unknown = JSON.parse(json);
    if (typeof parsed !== "object" || !parsed) return { subject: "", input: json };
    const fields = new Map<string, unknown>(Object.entries(parsed));
    const values = [...SUBJECTS.map((key) => fields.get(key)), ...fields.values()];
    const lines = [...fields].map(
      ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    return { subject: values.find((value) => typeof value === "string") ?? "", input: lines.join("\n") };
  } catch {
    return { subject: "", input: json };
  }
}
