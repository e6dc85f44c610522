import { randomUUID } from "node:crypto";
import {
  type ApprovalAnswer,
  type ApprovalRequest,
  describeError,
  MetierError,
  type Session,
  type SessionEvent,
} from "@metier/sdk";
import { applyChange, type ChatChange, type ChatView } from "../chat-view.ts";
import { changeFor, entriesOf } from "./entries.ts";

const TITLE_LENGTH = 200;

export type ChatStatus = "idle" | "running" | "waiting";

export interface ChatListener {
  onChange(chat: Chat, change: ChatChange): void;
  /** Called when the chat needs an approval, or has finished its turn without being stopped. */
  onAttention(chat: Chat, text: string): void;
}

/** An open session. Its turn and its approvals live here, so that a page can come and go. */
export class Chat {
  readonly session: Session;
  view: ChatView;
  updatedAt = new Date().toISOString();
  readonly #permissions: string[];
  readonly #listener: ChatListener;
  readonly #answerers = new Map<string, (answer: ApprovalAnswer) => void>();
  #turn?: { stop: AbortController; ended: Promise<void> };

  constructor(session: Session, permissions: readonly string[], listener: ChatListener) {
    this.session = session;
    this.#permissions = [...permissions];
    this.#listener = listener;
    this.view = { entries: entriesOf(session.transcript), running: false, approvals: [] };
  }

  get title(): string {
    const first = this.view.entries.find((entry) => entry.kind === "user");
    return first?.text.slice(0, TITLE_LENGTH) ?? "";
  }

  get status(): ChatStatus {
    if (this.view.approvals.length > 0) return "waiting";
    return this.view.running ? "running" : "idle";
  }

  /** Whether its session still holds a permission that is no longer among these. */
  exceeds(permissions: readonly string[]): boolean {
    return this.#permissions.some((held) => !permissions.includes(held));
  }

  warn(message: string): void {
    this.#show({ type: "warning", message });
  }

  /** Starts a turn, and returns while it runs. */
  send(text: string): void {
    if (this.view.running) throw new MetierError("busy", "This chat is still answering. Wait, or stop it.");
    this.#change({ set: { running: true, entries: [...this.view.entries, { kind: "user", text }] } });
    const stop = new AbortController();
    this.#turn = { stop, ended: this.#run(text, stop.signal) };
  }

  /** Resolves once what was said so far is saved. */
  async stop(): Promise<void> {
    this.#turn?.stop.abort();
    await this.#turn?.ended;
  }

  /** Waits, with no time limit, for `answer` to be called. Stopping the turn counts as a denial. */
  ask(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
    const id = randomUUID();
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(false);
      const withdraw = (): void => settle(false);
      const settle = (answer: ApprovalAnswer): void => {
        signal.removeEventListener("abort", withdraw);
        this.#answerers.delete(id);
        if (typeof answer === "object" && answer.allow && answer.remember === "project")
          this.#permissions.push(...request.grants);
        this.#change({ set: { approvals: this.view.approvals.filter((each) => each.id !== id) } });
        resolve(answer);
      };
      signal.addEventListener("abort", withdraw);
      this.#answerers.set(id, settle);
      this.#change({ set: { approvals: [...this.view.approvals, { ...request, id }] } });
      this.#listener.onAttention(this, `Needs your approval: ${request.preview.summary}`);
    });
  }

  /** Whether this chat had such an approval waiting. */
  answer(approvalId: string, answer: ApprovalAnswer): boolean {
    const settle = this.#answerers.get(approvalId);
    settle?.(answer);
    return settle !== undefined;
  }

  async #run(text: string, signal: AbortSignal): Promise<void> {
    let failed = false;
    try {
      for await (const event of this.session.send(text, { signal })) {
        this.#show(event);
        failed = event.type === "end" && event.reason === "error";
      }
    } catch (error) {
      // Nothing awaits this turn, and a rejection would end every other chat with the process.
      this.#show({ type: "end", reason: "error", answer: "", error: describeError(error) });
      failed = true;
    }
    this.#change({ set: { running: false } });
    if (!signal.aborted) this.#listener.onAttention(this, failed ? "Stopped on an error." : "Finished.");
  }

  #show(event: SessionEvent): void {
    const change = changeFor(event, this.view.entries);
    if (change) this.#change(change);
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

  #change(change: ChatChange): void {
    this.view = applyChange(this.view, change);
    if ("set" in change) this.updatedAt = new Date().toISOString();
    this.#listener.onChange(this, change);
  }
}
