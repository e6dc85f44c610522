import type { Image, Incident, Message, Preview, Retained, ToolResult, UserMessage } from "@metier/core";
import { wasPlanning } from "./plan-mode.ts";

const FIRST_PAGE = /^skill:([^#]+)$/;
const SUBJECTS = ["command", "pattern", "path", "name", "query", "source", "description", "question"];

/** One thing that happened in a saved session. A call without a result was cut short, or still runs. */
export type TranscriptStep = {
  /** What happened next, such as a stop or an error. */
  incidents?: Incident[];
} & (
  | {
      kind: "user";
      text: string;
      /** What was typed, where that differs: `/release 2.1`. */
      typed?: string;
      images?: Image[];
      /** It was sent in plan mode. */
      planning?: boolean;
    }
  | { kind: "answer"; text: string }
  | { kind: "skill"; id: string }
  | {
      kind: "call";
      id: string;
      name: string;
      subject: string;
      input: string;
      result?: ToolResult;
      /** As it was shown. A call without a result or a plan has none, nor has one of version 0.1. */
      preview?: Preview;
      denied?: boolean;
      /** The steps of the sub-agent that it ran. */
      subagent?: TranscriptStep[];
    }
);

/** A transcript as a host shows it: each call with its result, and each skill where it was loaded. */
export function stepsOf(transcript: readonly Message[]): TranscriptStep[] {
  const steps: TranscriptStep[] = [];
  for (const message of transcript) {
    if (message.role === "user") {
      steps.push(userStep(message), ...loadsIn(message.attachments ?? []));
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
      if (call?.kind === "call") Object.assign(call, message.display, { result: message });
      steps.push(...loadsIn([message]));
    }
    const last = steps.at(-1);
    if (last && message.incidents) last.incidents = [...(last.incidents ?? []), ...message.incidents];
  }
  return steps;
}

function userStep(message: UserMessage): TranscriptStep {
  const { content: text, display, images } = message;
  return {
    kind: "user",
    text,
    ...(display?.typed && { typed: display.typed }),
    ...(images && { images }),
    ...(wasPlanning([message]) && { planning: true }),
  };
}

function loadsIn(texts: readonly { retained?: Retained }[]): TranscriptStep[] {
  const ids = texts.flatMap(({ retained }) => FIRST_PAGE.exec(retained?.key ?? "")?.[1] ?? []);
  return ids.map((id) => ({ kind: "skill", id }));
}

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
