import {
  type ApprovalAnswer,
  type ApprovalRequest,
  type Image,
  MetierError,
  mentionedFiles,
  type Question,
  type Session,
  type SessionCommand,
  sessionCommand,
  type TurnOptions,
} from "@metier/sdk";
import type { ChatChange, ChatView, UserEntry } from "../chat-view.ts";
import { pageErrorOf } from "../page-error.ts";
import { inTheApp } from "../remedies.ts";
import { entriesOf, userEntry } from "./entries.ts";
import { LiveView } from "./live-view.ts";
import { Waiting } from "./waiting.ts";

const TITLE_LENGTH = 200;
const FAILED = "Stopped on an error.";

type Steering = ReturnType<NonNullable<TurnOptions["steer"]>>;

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

/** What a person sends. What was `typed` may be a command, name files, or steer a turn. */
export interface Outgoing {
  text: string;
  typed?: boolean;
  images?: Image[];
}

/** An open session. Its turn, its approvals and its questions live here, so that a page can come and go. */
export class Chat {
  readonly session: Session;
  readonly opening: Opening;
  updatedAt = new Date().toISOString();
  readonly approvals = new Waiting<ApprovalRequest, ApprovalAnswer>(false, (approvals) => {
    this.#live.set({ approvals });
    for (const { preview } of approvals)
      this.#listener.onAttention(this, `Needs your approval: ${preview.summary}`);
  });
  readonly questions = new Waiting<Question, string | undefined>(undefined, (questions) => {
    this.#live.set({ questions });
    for (const { question } of questions) this.#listener.onAttention(this, `Asks: ${question}`);
  });
  readonly #listener: ChatListener;
  readonly #live: LiveView;
  #queue: Outgoing[] = [];
  #work?: { stop: AbortController; ended: Promise<void> };

  constructor(session: Session, opening: Opening, listener: ChatListener) {
    this.session = session;
    this.opening = opening;
    this.#listener = listener;
    const { transcript, planning } = session;
    const view = { entries: entriesOf(transcript), running: false, approvals: [], planning };
    this.#live = new LiveView(view, (change) => {
      if ("set" in change) this.updatedAt = new Date().toISOString();
      listener.onChange(this, change);
    });
  }

  get view(): ChatView {
    return this.#live.current;
  }

  /** Its first message. It has none until one is sent. */
  get title(): string {
    const first = this.view.entries.find(
      (entry): entry is UserEntry => entry.kind === "user" && !entry.unsent,
    );
    return first?.text.slice(0, TITLE_LENGTH) ?? "";
  }

  get status(): ChatStatus {
    const { approvals, questions = [], running } = this.view;
    if (approvals.length + questions.length > 0) return "waiting";
    return running ? "running" : "idle";
  }

  warn(message: string): void {
    this.#live.show({ type: "warning", message });
  }

  setPlanning(planning: boolean): void {
    this.session.planning = planning;
    this.#live.set({ planning });
  }

  /** Starts a turn, and resolves while it runs. It rejects, and nothing is sent, for a wrong command or skill. */
  async send(message: Outgoing): Promise<void> {
    const command = commandIn(message);
    if (command && (command.atOnce || !this.view.running)) {
      const text = await this.#control(command);
      return text ? this.send({ ...message, text }) : undefined;
    }
    if (!command) await this.session.check(message.text);
    if (!this.view.running) {
      this.#live.set({ running: true });
      const stop = new AbortController();
      this.#work = { stop, ended: this.#run(message, stop.signal) };
    } else if (message.typed) this.#setQueue([...this.#queue, message]);
    else throw new MetierError("busy", "This chat is still answering. Wait, or stop it.");
  }

  /** Resolves, once what was said so far is saved, to the queued messages, which are not sent. */
  async stop(): Promise<Outgoing[]> {
    const unsent = this.#takeQueued(Infinity);
    this.#work?.stop.abort();
    await this.#work?.ended;
    return unsent;
  }

  async #run(first: Outgoing, signal: AbortSignal): Promise<void> {
    let outcome = await this.#handle(first, signal);
    while (!signal.aborted && this.#queue.length > 0)
      for (const message of this.#takeQueued(1)) outcome = await this.#handle(message, signal);
    this.#live.set({ running: false });
    if (outcome && !signal.aborted) this.#listener.onAttention(this, outcome);
  }

  /** Resolves to how the turn ended, if there was one. */
  async #handle(message: Outgoing, signal: AbortSignal): Promise<string | undefined> {
    try {
      const command = commandIn(message);
      const text = command ? await this.#control(command) : message.text;
      return text && (await this.#runTurn({ ...message, text }, signal));
    } catch (error) {
      // Nothing awaits a turn, and a rejection would end every other chat with the process.
      this.#live.add({ kind: "notice", tone: "error", text: pageErrorOf(error).message });
      return FAILED;
    }
  }

  async #runTurn(message: Outgoing, signal: AbortSignal): Promise<string> {
    const [at, saved] = [this.view.entries.length, this.session.transcript.length];
    const entry = this.#addMessage(message);
    const options = { ...this.#withFiles(message), signal, steer: () => this.#steering() };
    let failed = false;
    try {
      for await (const event of this.session.send(message.text, options)) {
        this.#live.show(event);
        failed = event.type === "end" && event.reason === "error";
      }
    } finally {
      if (this.session.transcript.length === saved)
        this.#live.change({ at, entry: { ...entry, unsent: true } });
    }
    return failed ? FAILED : "Finished.";
  }

  /** Resolves to the message that the command sends, if any. */
  async #control(command: SessionCommand): Promise<string | undefined> {
    const { send, summary, blocks } = await command.run(this.session);
    if (!send) this.#live.add({ kind: "report", preview: { summary: inTheApp(summary, "note"), blocks } });
    this.#live.set({ planning: this.session.planning });
    return send;
  }

  // A command or a skill waits for the turn to end, and so does whatever was typed after it.
  #steering(): Steering {
    const command = this.#queue.findIndex(({ text }) => /^\s*\//.test(text));
    const messages = this.#takeQueued(command < 0 ? Infinity : command);
    for (const message of messages) this.#addMessage(message);
    return messages.map((message) => this.#withFiles(message));
  }

  #addMessage({ text, images }: Outgoing): UserEntry {
    const entry = userEntry({ text, images, planning: this.session.planning });
    this.#live.add(entry);
    return entry;
  }

  #withFiles({ text, typed, images }: Outgoing): Steering[number] {
    return { text, images, files: typed ? mentionedFiles(text, this.opening.cwd) : [] };
  }

  #takeQueued(count: number): Outgoing[] {
    const taken = this.#queue.slice(0, count);
    if (taken.length > 0) this.#setQueue(this.#queue.slice(count));
    return taken;
  }

  #setQueue(queue: Outgoing[]): void {
    this.#queue = queue;
    this.#live.set({ queued: queue.map(({ text }) => text) });
  }
}

function commandIn({ text, typed }: Outgoing): SessionCommand | undefined {
  return typed ? sessionCommand(text) : undefined;
}
