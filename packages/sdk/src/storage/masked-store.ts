import type { Message, Retained, SessionEntry, SessionStore } from "@metier/core";
import { maskSecrets } from "@metier/skills";

// The gate lets a short password pass as an example, which one that was typed into a web address is not.
const WEB_PASSWORD = /(\bhttps?:\/\/[^\s:/@"]{0,200}:)[^\s/@"\\]{1,500}@/gi;

/** Keeps credentials out of the log. The running session still has them; a resumed one does not. */
export function maskedStore(store: SessionStore): SessionStore {
  return {
    append: (id, entry) => store.append(id, maskEntry(entry)),
    read: (id) => store.read(id),
    list: () => store.list(),
  };
}

function maskEntry(entry: SessionEntry): SessionEntry {
  switch (entry.type) {
    case "session":
      return { ...entry, title: mask(entry.title) };
    case "message":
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
        arguments: mask(call.arguments),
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

function mask(text: string): string {
  return maskSecrets(text).replace(WEB_PASSWORD, "$1[masked]@");
}
