import {
  type ApprovalAnswer,
  type ApprovalRequest,
  describeError,
  MetierError,
  mentionedFiles,
  type Question,
  type Session,
  type SessionCommand,
  type SessionEvent,
  sessionCommand,
} from "@metier/sdk";
import { applyChange, type ChatChange, type ChatView, type Entry } from "../chat-view.ts";
import { changeFor, entriesOf } from "./entries.ts";
import { Waiting } from "./waiting.ts";

const TITLE_LENGTH = 200;

export type ChatStatus = "idle" | "running" | "waiting";

export interface ChatListener {
  onChange(chat: Chat, change: ChatChange): void;
  /** Called when the chat needs an approval or an answer, or has finished its turn without being stopped. */
  onAttention(chat: Chat, text: string): void;
}

/** Where a chat's session opened, and under which of the settings that it reads only once. */
export interface Opening {
  cwd: string;
  sandbox: string;
}

/** An open session. Its turn, its approvals and its questions live here, so that a page can come and go. */
export class Chat {
  readonly session: Session;
  readonly opening: Opening;
  view: ChatView;
  updatedAt = new Date().toISOString();
  readonly approvals = new Waiting<ApprovalRequest, ApprovalAnswer>(false, (approvals) => {
    this.#change({ set: { approvals } });
    for (const { preview } of approvals)
      this.#listener.onAttention(this, `Needs your approval: ${preview.summary}`);
  });
  readonly questions = new Waiting<Question, string | undefined>(undefined, (questions) => {
    this.#change({ set: { questions } });
    for (const { question } of questions) this.#listener.onAttention(this, `Asks: ${question}`);
  });
  readonly #listener: ChatListener;
  #work?: { stop: AbortController; ended: Promise<void> };

  constructor(session: Session, opening: Opening, listener: ChatListener) {
    this.session = session;
    this.opening = opening;
    this.#listener = listener;
    const { transcript, planning } = session;
    this.view = { entries: entriesOf(transcript), running: false, approvals: [], planning };
  }

  get title(): string {
    const first = this.view.entries.find((entry) => entry.kind === "user");
    return first?.text.slice(0, TITLE_LENGTH) ?? "";
  }

  get status(): ChatStatus {
    const { approvals, questions = [], running } = this.view;
    if (approvals.length + questions.length > 0) return "waiting";
    return running ? "running" : "idle";
  }

  warn(message: string): void {
    this.#show({ type: "warning", message });
  }

  /** Starts a turn, and returns while it runs. What a person `typed` may be a command, name files, or steer a turn. */
  send(text: string, { typed = false } = {}): void {
    const command = typed ? sessionCommand(text) : undefined;
    if (!this.view.running) {
      this.#change({ set: { running: true } });
      const stop = new AbortController();
      this.#work = { stop, ended: this.#run(text, typed, stop.signal) };
    } else if (command?.atOnce) void this.#control(command);
    else if (typed) this.#change({ set: { queued: [...(this.view.queued ?? []), text] } });
    else throw new MetierError("busy", "This chat is still answering. Wait, or stop it.");
  }

  /** Resolves, once what was said so far is saved, to the queued messages, which are not sent. */
  async stop(): Promise<string[]> {
    const unsent = this.#takeQueued(Infinity);
    this.#work?.stop.abort();
    await this.#work?.ended;
    return unsent;
  }

  async #run(first: string, typed: boolean, signal: AbortSignal): Promise<void> {
    let outcome = await this.#handle(first, typed, signal);
    while (!signal.aborted && this.view.queued?.length)
      for (const text of this.#takeQueued(1)) outcome = await this.#handle(text, true, signal);
    this.#change({ set: { running: false } });
    if (outcome && !signal.aborted) this.#listener.onAttention(this, outcome);
  }

  /** Resolves to how the turn ended, if there was one. */
  async #handle(message: string, typed: boolean, signal: AbortSignal): Promise<string | undefined> {
    const command = typed ? sessionCommand(message) : undefined;
    const text = command ? await this.#control(command) : message;
    if (!text) return undefined;
    this.#add({ kind: "user", text });
    const options = { signal, files: typed ? this.#filesIn(text) : [], steer: () => this.#steering() };
    let failed = true;
    try {
      for await (const event of this.session.send(text, options)) {
        this.#show(event);
        failed = event.type === "end" && event.reason === "error";
      }
    } catch (error) {
      this.#fail(error);
    }
    return failed ? "Stopped on an error." : "Finished.";
  }

  /** Resolves to the message that the command sends, if any. */
  async #control(command: SessionCommand): Promise<string | undefined> {
    try {
      const { send, ...preview } = await command.run(this.session);
      this.#add({ kind: "report", preview });
      this.#change({ set: { planning: this.session.planning } });
      return send;
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  // A command or a skill waits for the turn to end, and so does whatever was typed after it.
  #steering(): { text: string; files: string[] }[] {
    const command = this.view.queued?.findIndex((text) => /^\s*\//.test(text)) ?? -1;
    const messages = this.#takeQueued(command < 0 ? Infinity : command);
    for (const text of messages) this.#add({ kind: "user", text });
    return messages.map((text) => ({ text, files: this.#filesIn(text) }));
  }

  #takeQueued(count: number): string[] {
    const { queued = [] } = this.view;
    if (queued.length > 0) this.#change({ set: { queued: queued.slice(count) } });
    return queued.slice(0, count);
  }

  #filesIn(text: string): string[] {
    return mentionedFiles(text, this.opening.cwd);
  }

  // Nothing awaits a turn, and a rejection would end every other chat with the process.
  #fail(error: unknown): void {
    this.#add({ kind: "notice", tone: "error", text: describeError(error).message });
  }

  #show(outer: SessionEvent): void {
    const change = changeFor(outer, this.view.entries);
    if (change) this.#change(change);
    const event = outer.type === "subagent" ? outer.event : outer;
    if (event.type !== "reply" || !event.usage) return;
    const { input = 0, cached = 0, output = 0 } = this.view.tokens ?? {};
    const { inputTokens, cachedTokens = 0, outputTokens } = event.usage;
    const tokens = {
      input: input + inputTokens,
      cached: cached + cachedTokens,
      output: output + outputTokens,
    };
    this.#change({ set: { tokens } });
  }

  #add(entry: Entry): void {
    this.#change({ at: this.view.entries.length, entry });
  }

  #change(change: ChatChange): void {
    this.view = applyChange(this.view, change);
    if ("set" in change) this.updatedAt = new Date().toISOString();
    this.#listener.onChange(this, change);
  }
}
