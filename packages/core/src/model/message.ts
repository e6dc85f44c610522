/** Marks text that compaction keeps word for word, such as a loaded skill. */
export interface Retained {
  /** Names the text. A later text with the same key replaces an earlier one. */
  key: string;
  /** Changes when the text's source does. */
  digest: string;
  /** What the text was made with, so that more of it can be made alike. */
  input?: string;
  /** What the model is told if the text has to go after all. */
  ifDropped: string;
}

/** Text that the host adds to what the user typed. */
export interface Attachment {
  text: string;
  retained?: Retained;
}

/** A picture for a model to look at. Make one with `imageFrom`. */
export interface Image {
  mediaType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** In base64. */
  data: string;
  width: number;
  height: number;
}

/** What a person sees of a call: one line, then any detail. A `diff` is in unified form. */
export interface Preview {
  summary: string;
  blocks?: { kind: "command" | "diff" | "text" | "warning"; text: string }[];
}

/** What a person saw of a message, beyond what the model reads. It is saved, and never enters the context. */
export interface Display {
  /** What the user typed, where the message has other words: `/release 2.1`. */
  typed?: string;
  /** The preview of the call that this message is the result of. */
  preview?: Preview;
  denied?: boolean;
}

/** Something that happened between two messages. It is saved, and never enters the context. */
export type Incident =
  | { kind: "stopped" }
  /** `partial` is the start of the reply that the error cut short. */
  | { kind: "error"; code: string; message: string; partial?: string }
  | { kind: "compaction" }
  | { kind: "undo"; restored: string[] };

/** What only a transcript's messages have. */
interface Displayed {
  display?: Display;
  /** What happened after this message, and before the next. */
  incidents?: Incident[];
}

/** What the user typed, and what the host attached to it. */
export interface UserMessage extends Displayed {
  role: "user";
  content: string;
  attachments?: Attachment[];
  images?: Image[];
}

/** A model's request to run a tool. */
export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote it: usually JSON, sometimes broken. */
  arguments: string;
  /** In a transcript: the conversation of the sub-agent that this call ran. */
  subagent?: Message[];
}

/** One reply of a model. */
export interface AssistantMessage extends Displayed {
  role: "assistant";
  content: string;
  toolCalls: ToolCall[];
  /** Reasoning and signatures that must go back, as they came, to the model that sent them. Plain JSON. */
  replay?: { model: string; data: unknown };
}

/** What a tool call came to. A failure or a denial is a result too, which the model reads. */
export interface ToolResult {
  content: string;
  /** Shown to the model after `content`, which should name them. */
  images?: Image[];
  isError?: boolean;
  retained?: Retained;
  /** The text comes from outside the user's machine: a web page, an MCP server. */
  external?: boolean;
}

/** A tool's result, tied to its call. */
export interface ToolMessage extends ToolResult, Displayed {
  role: "tool";
  callId: string;
  name: string;
}

/** One entry of a conversation. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

/** The text that a model reads for a message. The user's own words come last, nearest the reply. */
export function messageText(message: Message): string {
  if (message.role !== "user") return message.content;
  const attached = message.attachments?.map(({ text }) => text) ?? [];
  return [...attached, message.content].filter(Boolean).join("\n\n");
}

/** The retained texts of a conversation, oldest first, the latest for each key. */
export function retainedIn(messages: readonly Message[]): Map<string, Required<Attachment>> {
  const found = new Map<string, Required<Attachment>>();
  for (const message of messages) {
    if (message.role === "assistant") continue;
    const texts = message.role === "user" ? message.attachments : [{ ...message, text: message.content }];
    for (const { text, retained } of texts ?? []) {
      if (!retained) continue;
      found.delete(retained.key);
      found.set(retained.key, { text, retained });
    }
  }
  return found;
}
