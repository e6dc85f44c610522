import { randomBytes } from "node:crypto";
import { MetierError } from "../error.ts";
import { imagesIn, withLatestImages } from "../model/image.ts";
import type { Display, Incident, Message, ToolCall } from "../model/message.ts";
import { SESSION_FORMAT, type SessionEntry, type SessionStore } from "./entry.ts";
import { memorySessionStore } from "./memory-store.ts";
import { unfinishedResult } from "./unfinished.ts";

const TITLE_LENGTH = 200;

/** A model's context, saved as it grows. However the log ended, each tool call has one result before the next message. */
export class Conversation {
  readonly id: string;
  /** Everything that was said, compacted or not. */
  readonly transcript: Message[] = [];
  /** The server's count of tokens over the estimate, as last seen. */
  tokenRatio = 1;
  #messages: Message[] = [];
  #unanswered: ToolCall[] = [];
  #entries = 0;
  /** The size of the log when this conversation last let go of it. */
  #size = 0;
  readonly #store: SessionStore;
  readonly #project: string;

  constructor({ store = memorySessionStore(), project = "", id = newId() } = {}) {
    this.id = id;
    this.#store = store;
    this.#project = project;
  }

  /** Rebuilds a conversation from its log. */
  static async open(store: SessionStore, id: string): Promise<Conversation> {
    const entries = await store.read(id);
    const header = entries.find((entry) => entry.type === "session");
    if (!header) throw new MetierError("unknown-session", `There is no session ${id}.`);
    const conversation = new Conversation({ store, id, project: header.project });
    for (const entry of entries) conversation.#apply(entry);
    return conversation;
  }

  /** What the model sees. */
  get messages(): readonly Message[] {
    return this.#messages;
  }

  /**
   * Keeps other processes from this session until the returned function is called, or throws `busy`. What they have
   * added meanwhile is read first, so that the log stays one conversation.
   */
  async lock(): Promise<() => void> {
    const lock = this.#store.lock?.(this.id);
    if (!lock) return () => {};
    try {
      const log = lock.size() === this.#size ? [] : await this.#store.read(this.id);
      for (const entry of log.slice(this.#entries)) this.#apply(entry);
    } catch (error) {
      lock.release();
      throw error;
    }
    return () => {
      this.#size = lock.size();
      lock.release();
    };
  }

  /** `display` goes to the log and the transcript alone. */
  async append(message: Message, display?: Display): Promise<void> {
    const at = new Date().toISOString();
    if (this.transcript.length === 0) {
      const title = titleOf(display?.typed ?? message.content);
      const header = { id: this.id, project: this.#project, title, createdAt: at };
      await this.#record({ type: "session", v: SESSION_FORMAT, ...header });
    }
    await this.#record({ type: "message", at, message, ...(display && { display }) });
  }

  /** Saves what happened after the last message, for a person who comes back. */
  async note(incident: Incident): Promise<void> {
    if (this.transcript.length > 0)
      await this.#record({ type: "incident", at: new Date().toISOString(), incident });
  }

  /** Swaps the context for a shorter one. The log keeps both. */
  async replace(messages: Message[]): Promise<void> {
    await this.#record({ type: "compaction", at: new Date().toISOString(), messages });
  }

  /** An empty conversation for the sub-agent of a running call. Its messages are saved in this one's log. */
  subagent(callId: string): Conversation {
    const append = async (_id: string, entry: SessionEntry): Promise<void> => {
      if (entry.type === "message") await this.#record({ ...entry, type: "subagent", callId });
    };
    return new Conversation({ store: { ...memorySessionStore(), append } });
  }

  async #record(entry: SessionEntry): Promise<void> {
    await this.#store.append(this.id, entry);
    this.#apply(entry);
  }

  #apply(entry: SessionEntry): void {
    this.#entries++;
    if (entry.type === "message") {
      this.transcript.push(withDisplay(entry));
      this.#push(entry.message);
    } else if (entry.type === "subagent") {
      this.#addToCall(entry.callId, withDisplay(entry));
    } else if (entry.type === "incident") {
      const last = this.transcript.pop();
      if (last) this.transcript.push({ ...last, incidents: [...(last.incidents ?? []), entry.incident] });
    } else if (entry.type === "compaction") {
      this.#messages = [];
      this.#unanswered = [];
      for (const message of entry.messages) this.#push(message);
    }
  }

  // The reply is copied, since the one in the context must not grow.
  #addToCall(callId: string, message: Message): void {
    const grown = (call: ToolCall): ToolCall =>
      call.id === callId ? { ...call, subagent: [...(call.subagent ?? []), message] } : call;
    const index = this.transcript.findLastIndex(({ role }) => role === "assistant");
    const reply = this.transcript[index];
    if (reply?.role === "assistant")
      this.transcript[index] = { ...reply, toolCalls: reply.toolCalls.map(grown) };
    this.#unanswered = this.#unanswered.map(grown);
  }

  #push(message: Message): void {
    if (message.role === "tool") {
      const index = this.#unanswered.findIndex(({ id }) => id === message.callId);
      if (index < 0) return;
      this.#unanswered.splice(index, 1);
    } else {
      this.#messages.push(...this.#unanswered.map(unfinishedResult));
      this.#unanswered = message.role === "assistant" ? [...message.toolCalls] : [];
    }
    this.#messages.push(message);
    if (imagesIn(message).length > 0) this.#messages = withLatestImages(this.#messages);
  }
}

function withDisplay({ message, display }: { message: Message; display?: Display }): Message {
  return display ? { ...message, display } : message;
}

// Half a credential would get past whatever masks whole ones in the log.
function titleOf(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > TITLE_LENGTH ? line.slice(0, TITLE_LENGTH).replace(/ ?[!-~]*$/, "") : line;
}

function newId(): string {
  return `${new Date().toISOString().slice(0, 10).replaceAll("-", "")}-${randomBytes(4).toString("hex")}`;
}
