import type { Display, Incident, Message, Preview, Retained, SessionEntry, SessionStore } from "@metier/core";
import { maskCredentials as mask, maskData } from "@metier/skills";

type Block = NonNullable<Preview["blocks"]>[number];

/** Keeps credentials out of the log. The running session still has them; a resumed one does not. */
export function maskedStore(store: SessionStore): SessionStore {
  return {
    ...store,
    append: (id, entry) => store.append(id, maskEntry(entry)),
  };
}

function maskEntry(entry: SessionEntry): SessionEntry {
  switch (entry.type) {
    case "session":
      return { ...entry, title: mask(entry.title) };
    case "message":
    case "subagent":
      return {
        ...entry,
        message: maskMessage(entry.message),
        ...(entry.display && { display: maskDisplay(entry.display) }),
      };
    case "incident":
      return { ...entry, incident: maskIncident(entry.incident) };
    case "compaction":
      return { ...entry, messages: entry.messages.map(maskMessage) };
  }
}

function maskMessage(message: Message): Message {
  const content = mask(message.content);
  switch (message.role) {
    case "tool":
      return { ...message, content, retained: maskRetained(message.retained) };
    case "user": {
      const attachments = message.attachments?.map((each) => ({
        text: mask(each.text),
        retained: maskRetained(each.retained),
      }));
      return { ...message, content, attachments };
    }
    case "assistant": {
      const toolCalls = message.toolCalls.map((call) => ({
        ...call,
        arguments: maskArguments(call.arguments),
      }));
      // Reasoning is often signed, so a server would refuse it altered: it stays whole, or goes.
      const replayed = JSON.stringify(message.replay ?? null);
      return {
        ...message,
        content,
        toolCalls,
        replay: mask(replayed) === replayed ? message.replay : undefined,
      };
    }
  }
}

function maskDisplay({ typed, preview, denied }: Display): Display {
  return {
    typed: typed && mask(typed),
    preview: preview && { summary: mask(preview.summary), blocks: preview.blocks?.map(maskBlock) },
    denied,
  };
}

// A diff's signs would hide a credential that is known by the start of its line, or that runs over several.
function maskBlock({ kind, text }: Block): Block {
  if (kind !== "diff") return { kind, text: mask(text) };
  const lines = text.split("\n");
  const masked = mask(lines.map((line) => line.slice(1)).join("\n")).split("\n");
  if (masked.length !== lines.length)
    return { kind: "text", text: "This diff held a credential, and was not kept." };
  return { kind, text: mask(lines.map((line, index) => line.slice(0, 1) + masked[index]).join("\n")) };
}

function maskIncident(incident: Incident): Incident {
  if (incident.kind === "undo") return { ...incident, restored: incident.restored.map((path) => mask(path)) };
  if (incident.kind !== "error") return incident;
  return {
    ...incident,
    message: mask(incident.message),
    partial: incident.partial && mask(incident.partial),
  };
}

function maskRetained(retained: Retained | undefined): Retained | undefined {
  return retained?.input ? { ...retained, input: mask(retained.input) } : retained;
}

// Masked as text, a number or an escape in them could leave the arguments broken.
function maskArguments(json: string): string {
  if (mask(json) === json) return json;
  try {
    return JSON.stringify(maskData(JSON.parse(json)));
  } catch {
    return mask(json);
  }
}
