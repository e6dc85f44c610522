import { type ApprovalAnswer, MetierError, type Runtime, type SessionOptions } from "@metier/sdk";
import { BackgroundTasks } from "../background-tasks.ts";
import type { ChatView } from "../chat-view.ts";
import type { Feed } from "../feed.ts";
import { choicesIn, sandboxIn } from "../settings/choices.ts";
import { Chat, type ChatListener, type ChatStatus } from "./chat.ts";
import { entriesOf } from "./entries.ts";

/** A chat that is idle for this long is closed, to free its memory and shell. Its next message resumes it. */
const IDLE_MS = 30 * 60_000;
const SWEEP_MS = 60_000;

export interface ChatSummary {
  id: string;
  title: string;
  updatedAt: string;
  status: ChatStatus;
  /** Its project, if that is not the workspace's. */
  elsewhere?: string;
}

/** The list of all sessions, from the CLI too, and the chats that are open here. */
export class Chats {
  readonly #runtime: Runtime;
  readonly #listener: ChatListener;
  readonly #open = new Map<string, Chat>();
  /** Chats that were closed in plan mode. Their logs know of it only once a message has followed. */
  readonly #planning = new Set<string>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();
  /** Counts changes, so that a page can tell which of them a view already holds. */
  #revision = 0;
  readonly #closing = new BackgroundTasks();

  constructor(runtime: Runtime, feed: Feed) {
    this.#runtime = runtime;
    this.#listener = {
      onChange: ({ session: { id } }, change) => {
        feed.publish({ type: "chat", id, revision: ++this.#revision, change });
        if ("set" in change) feed.changed("sessions");
      },
      onAttention: ({ session: { id }, title }, text) =>
        feed.publish({ type: "attention", path: `/chat/${id}`, title, text }),
    };
  }

  get isBusy(): boolean {
    return [...this.#open.values()].some(({ view }) => view.running);
  }

  /** The latest first. */
  async list(): Promise<ChatSummary[]> {
    const { projectRoot } = await this.#runtime.config.show();
    const chats = new Map<string, ChatSummary>();
    for (const { id, title, updatedAt, project } of await this.#runtime.sessions.list({ all: true })) {
      const elsewhere = project === projectRoot ? undefined : project;
      chats.set(id, { id, title, updatedAt, status: "idle", elsewhere });
    }
    for (const [id, { title, updatedAt, status }] of this.#open)
      chats.set(id, { id, title, updatedAt, ...chats.get(id), status });
    return [...chats.values()].sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  }

  async view(id: string): Promise<ChatView & { revision: number }> {
    const chat = await this.#current(id);
    const revision = this.#revision;
    if (chat) return { ...chat.view, revision };
    const entries = entriesOf(await this.#runtime.sessions.read(id));
    return { entries, running: false, approvals: [], revision };
  }

  /** Starts a turn in a session, or in a new one, under the settings as they are now. Resolves to its id. */
  async send(text: string, id?: string, options?: { typed?: boolean }): Promise<string> {
    const report = await this.#runtime.config.show();
    const [{ model }, sandbox] = [choicesIn(report), sandboxIn(report)];
    const open = id === undefined ? undefined : await this.#current(id);
    if (open && !open.view.running && open.opening.sandbox !== sandbox) this.#release(open);
    const chat = (id === undefined ? undefined : this.#open.get(id)) ?? (await this.#start(id, sandbox));
    if (model && !chat.view.running) chat.session.useModel(model);
    chat.send(text, options);
    return chat.session.id;
  }

  /** Shows a runtime's warning in every running chat, since a warning does not name its session. */
  warn(message: string): void {
    for (const chat of this.#open.values()) if (chat.view.running) chat.warn(message);
  }

  /** Resolves to the messages that were queued, and are now not sent. */
  async stop(id: string): Promise<string[]> {
    return (await this.#open.get(id)?.stop()) ?? [];
  }

  answer(id: string, approvalId: string, answer: ApprovalAnswer): void {
    if (!this.#open.get(id)?.approvals.answer(approvalId, answer))
      throw new MetierError("unknown-approval", "This chat is not waiting for that approval.");
  }

  reply(id: string, questionId: string, answer: string | undefined): void {
    if (!this.#open.get(id)?.questions.answer(questionId, answer))
      throw new MetierError("unknown-question", "This chat is not waiting for that answer.");
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([this.#closing.finished(), ...[...this.#open.values()].map((chat) => chat.stop())]);
  }

  /** The open chat, unless the CLI has since gone on with its session. */
  async #current(id: string): Promise<Chat | undefined> {
    const chat = this.#open.get(id);
    if (!chat || chat.view.running || chat.session.transcript.length === 0) return chat;
    const saved = await this.#runtime.sessions.read(id);
    if (!chat.view.running && saved.length > chat.session.transcript.length) this.#release(chat);
    return this.#open.get(id);
  }

  async #start(id: string | undefined, sandbox: string): Promise<Chat> {
    const { sessions } = this.#runtime;
    const options: SessionOptions = {
      approve: (request, signal) => chat.approvals.ask(request, signal),
      ask: (question, signal) => chat.questions.ask(question, signal),
    };
    const session = await (id === undefined ? sessions.create(options) : sessions.resume(id, options));
    if (this.#planning.delete(session.id)) session.planning = true;
    const { cwd } = await session.overview();
    // Two pages may have resumed it at once.
    const chat: Chat = this.#open.get(session.id) ?? new Chat(session, { cwd, sandbox }, this.#listener);
    this.#open.set(session.id, chat);
    if (chat.session !== session) await session.close();
    return chat;
  }

  /** Closing may go on to learn from the session, which only `close` waits for. */
  #release(chat: Chat): void {
    if (chat.session.planning) this.#planning.add(chat.session.id);
    if (this.#open.get(chat.session.id) === chat) this.#open.delete(chat.session.id);
    this.#closing.add(chat.session.close());
  }

  #sweep(): void {
    for (const chat of this.#open.values())
      if (!chat.view.running && Date.now() - Date.parse(chat.updatedAt) > IDLE_MS) this.#release(chat);
  }
}
