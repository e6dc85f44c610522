import type { Message, Retained, SessionEntry, SessionStore } from "@metier/core";
import { maskCredentials as mask, maskData } from "@metier/skills";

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
      return { ...entry, message: maskMessage(entry.message) };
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
