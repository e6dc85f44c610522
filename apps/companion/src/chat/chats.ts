import { type ApprovalAnswer, type Image, MetierError, type Runtime, type SessionOptions } from "@metier/sdk";
import { BackgroundTasks } from "../background-tasks.ts";
import type { ChatView } from "../chat-view.ts";
import type { Feed } from "../feed.ts";
import { choicesIn, sandboxIn } from "../settings/choices.ts";
import { Chat, type ChatListener, type ChatStatus, type Outgoing } from "./chat.ts";
import { endsInPlanMode, entriesOf } from "./entries.ts";
import { imagesOf, refOf, Uploads } from "./images.ts";

/** A chat that is idle for this long is closed, to free its memory and shell. Its next message resumes it. */
const IDLE_MS = 30 * 60_000;
const SWEEP_MS = 60_000;

export interface ChatSummary {
  id: string;
  title: string;
  updatedAt: string;
  status: ChatStatus;
  /** What it waits for is the answer to a question, and not an approval. */
  asks?: boolean;
  /** Its project, if that is not the workspace's. */
  elsewhere?: string;
}

/** The list of all sessions, from the CLI too, and the chats that are open here. */
export class Chats {
  readonly uploads = new Uploads();
  readonly #runtime: Runtime;
  readonly #listener: ChatListener;
  readonly #open = new Map<string, Chat>();
  /** Closed chats whose plan mode was switched. A log knows of that only once a message has followed. */
  readonly #planning = new Map<string, boolean>();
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
    for (const [id, { title, updatedAt, status, view }] of this.#open) {
      const asks = view.questions?.length ? true : undefined;
      if (title || chats.has(id)) chats.set(id, { id, title, updatedAt, ...chats.get(id), status, asks });
    }
    return [...chats.values()].sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  }

  async view(id: string): Promise<ChatView & { revision: number }> {
    const chat = await this.#current(id);
    const revision = this.#revision;
    if (chat) return { ...chat.view, revision };
    const entries = entriesOf(await this.#runtime.sessions.read(id));
    const planning = this.#planning.get(id) ?? endsInPlanMode(entries);
    return { entries, running: false, approvals: [], planning, revision };
  }

  /** Starts a turn in a session, or in a new one. Resolves to its id. */
  async send(message: Outgoing & { planning?: boolean }, id?: string): Promise<string> {
    const chat = await this.#ready(id);
    if (message.planning !== undefined) chat.setPlanning(message.planning);
    await chat.send(message).catch((error) => {
      if (id === undefined) this.#release(chat);
      throw error;
    });
    return chat.session.id;
  }

  async setPlanning(id: string, planning: boolean): Promise<void> {
    (await this.#ready(id)).setPlanning(planning);
  }

  async diff(id: string): Promise<string> {
    return (await this.#ready(id)).session.diff();
  }

  /** An image that was lately attached, or that the chat `id` has. */
  async image(imageId: string, id?: string): Promise<Image> {
    const uploaded = this.uploads.find(imageId);
    if (uploaded) return uploaded;
    const transcript = id
      ? (this.#open.get(id)?.session.transcript ?? (await this.#runtime.sessions.read(id)))
      : [];
    const image = imagesOf(transcript).find((each) => refOf(each).id === imageId);
    if (!image) throw new MetierError("unknown-image", "There is no such image.");
    return image;
  }

  /** Shows a runtime's warning in every running chat, since a warning does not name its session. */
  warn(message: string): void {
    for (const chat of this.#open.values()) if (chat.view.running) chat.warn(message);
  }

  /** Resolves to the messages that were queued, and are now not sent. */
  async stop(id: string): Promise<Outgoing[]> {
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

  /** A session's chat, or a new one, under the settings as they are now. */
  async #ready(id: string | undefined): Promise<Chat> {
    const report = await this.#runtime.config.show();
    const [{ model }, sandbox] = [choicesIn(report), sandboxIn(report)];
    const open = id === undefined ? undefined : await this.#current(id);
    if (open && !open.view.running && open.opening.sandbox !== sandbox) this.#release(open);
    const chat = (id === undefined ? undefined : this.#open.get(id)) ?? (await this.#start(id, sandbox));
    if (model && !chat.view.running) chat.session.useModel(model);
    return chat;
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
    session.planning = this.#planning.get(session.id) ?? session.planning;
    this.#planning.delete(session.id);
    const { cwd } = await session.overview();
    // Two pages may have resumed it at once.
    const chat: Chat = this.#open.get(session.id) ?? new Chat(session, { cwd, sandbox }, this.#listener);
    this.#open.set(session.id, chat);
    if (chat.session !== session) await session.close();
    return chat;
  }

  /** Closing may go on to learn from the session, which only `close` waits for. */
  #release(chat: Chat): void {
    const { id, planning } = chat.session;
    if (planning !== endsInPlanMode(chat.view.entries)) this.#planning.set(id, planning);
    if (this.#open.get(id) === chat) this.#open.delete(id);
    this.#closing.add(chat.session.close());
  }

  #sweep(): void {
    for (const chat of this.#open.values())
      if (!chat.view.running && Date.now() - Date.parse(chat.updatedAt) > IDLE_MS) this.#release(chat);
  }
}
