import {
  type ApprovalPolicy,
  type Attachment,
  type Compaction,
  type Conversation,
  compact,
  describeError,
  type Message,
  MetierError,
  type Model,
} from "@metier/core";
import { parseSlash } from "../disclosure/slash.ts";
import { askTool } from "./ask-tool.ts";
import type { SessionContext } from "./context.ts";
import { EventQueue } from "./event-queue.ts";
import { type Overview, overviewOf } from "./overview.ts";
import type { SessionParts } from "./parts.ts";
import { wasPlanning } from "./plan-mode.ts";
import { createPolicy, warnOfIdleRules } from "./policy.ts";
import type { Session, SessionEvent, SessionOptions, TurnOptions } from "./session.ts";
import { Setups } from "./setups.ts";
import { forkJob, runSubagent } from "./subagent.ts";
import { commandNote } from "./system.prompt.ts";
import { taskTool } from "./task-tool.ts";
import { runTurn } from "./turn.ts";

const COMMAND_TIMEOUT_MS = 3_600_000;

/** Joins one conversation to the library, the tools and the policy. */
export class AgentSession implements Session {
  model: Model;
  readonly #context: SessionContext;
  readonly #conversation: Conversation;
  readonly #policy: ApprovalPolicy;
  readonly #setups: Setups;
  /** What the model is told with the next message. */
  readonly #notes: Attachment[] = [];
  readonly #closing = new AbortController();
  readonly #cancelClose: () => void;
  #events = new EventQueue<SessionEvent>();
  #busy = false;
  #spoke = false;

  constructor(context: SessionContext, conversation: Conversation, options: SessionOptions) {
    this.#context = context;
    this.#conversation = conversation;
    this.#policy = createPolicy(context, options, () => this.model);
    this.#policy.readOnly = wasPlanning(conversation.transcript);
    this.model = typeof options.model === "object" ? options.model : context.model(options.model);
    this.#setups = new Setups(context, {
      id: conversation.id,
      model: () => this.model,
      tools: [
        taskTool((job, call) => runSubagent(this.#parts(), job, call)),
        askTool(this.#policy, options.ask, Boolean(options.approve ?? context.host.approve)),
      ],
      onLoad: (event) => void this.#events.push(event),
      fork: (page, call) => runSubagent(this.#parts(), forkJob(page, call.messages), call),
    });
    warnOfIdleRules(context, options.allow ?? [], this.#setups.toolbox.names);
    this.#cancelClose = context.lifetime.onClose(() => this.close());
  }

  get id(): string {
    return this.#conversation.id;
  }

  get transcript(): readonly Message[] {
    return this.#conversation.transcript;
  }

  get auto(): boolean {
    return this.#policy.auto;
  }

  set auto(on: boolean) {
    this.#policy.auto = on;
  }

  get planning(): boolean {
    return this.#policy.readOnly;
  }

  set planning(on: boolean) {
    this.#policy.readOnly = on;
  }

  get grants(): readonly string[] {
    this.#context.reloadSettings?.();
    return [...new Set([...this.#policy.grants, ...(this.#context.grants?.read() ?? [])])];
  }

  async revoke(grant: string): Promise<void> {
    const { grants } = this.#context;
    this.#policy.grants.delete(grant);
    if (grants?.read().includes(grant)) await grants.remove(grant);
  }

  useModel(name: string): void {
    this.model = this.#context.model(name);
  }

  async check(text: string): Promise<void> {
    if (text.trimStart().startsWith("/")) parseSlash(text, await this.#context.library.read());
  }

  async *send(text: string, options: TurnOptions = {}): AsyncGenerator<SessionEvent, void> {
    const stop = new AbortController();
    const signal = this.#untilClosed(stop.signal, options.signal);
    this.#claim();
    this.#events = new EventQueue();
    let unlock: (() => void) | undefined;
    try {
      unlock = await this.#conversation.lock();
      const turn = runTurn(this.#parts(), text, { ...options, signal, onSaved: () => this.#noteMessage() });
      // A host that stops reading leaves no tool running.
      yield* this.#events.merge(turn, () => stop.abort());
    } catch (error) {
      const isAborted = this.#closing.signal.aborted || options.signal?.aborted;
      if (isAborted) yield { type: "end", reason: "aborted", answer: "" };
      else yield { type: "end", reason: "error", answer: "", error: describeError(error) };
    } finally {
      unlock?.();
      this.#busy = false;
    }
  }

  compact({ signal }: { signal?: AbortSignal } = {}): Promise<Compaction | undefined> {
    const turn = { model: this.model, conversation: this.#conversation, signal: this.#untilClosed(signal) };
    return this.#betweenTurns(() => compact(turn, this.#setups.forSession(this.transcript)));
  }

  undo(): ReturnType<Session["undo"]> {
    return this.#betweenTurns(async () => {
      const undone = await this.#setups.toolbox.changes.undo();
      const { restored } = undone;
      if (restored.length > 0) await this.#conversation.note({ kind: "undo", restored });
      return undone;
    });
  }

  async diff(): Promise<string> {
    if (!this.#setups.library) await this.#setups.refresh();
    return this.#setups.toolbox.changes.diff();
  }

  runCommand(command: string, { signal }: { signal?: AbortSignal } = {}): ReturnType<Session["runCommand"]> {
    const options = { signal: this.#untilClosed(signal), outside: true, timeoutMs: COMMAND_TIMEOUT_MS };
    return this.#betweenTurns(async () => {
      const result = await this.#setups.toolbox.shell.run(command, options);
      this.#notes.push({ text: commandNote(command, result, this.model.contextWindow) });
      return result;
    });
  }

  async overview(): Promise<Overview> {
    return overviewOf(this.#context, this.#setups.library ?? (await this.#context.library.read()));
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    this.#cancelClose();
    await this.#setups.toolbox.shell.close();
    if (this.#spoke) await this.#context.onEnd?.(this.id);
  }

  #parts(): SessionParts {
    const events = this.#events;
    return {
      context: this.#context,
      conversation: this.#conversation,
      policy: this.#policy,
      model: this.model,
      setups: this.#setups,
      notes: this.#notes,
      emit: (event) => events.push(event),
    };
  }

  async #noteMessage(): Promise<void> {
    const isFirst = !this.#spoke;
    this.#spoke = true;
    // A host with its own storage has no `metier skill doctor` to turn to.
    if (isFirst && !this.#context.home)
      for (const { path, message, code } of (await this.overview()).problems)
        this.#context.warn(`${path}: ${message}`, code);
  }

  async #betweenTurns<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#claim();
    let unlock: (() => void) | undefined;
    try {
      unlock = await this.#conversation.lock();
      await this.#setups.refresh();
      return await work();
    } finally {
      unlock?.();
      this.#busy = false;
    }
  }

  #untilClosed(...signals: (AbortSignal | undefined)[]): AbortSignal {
    return AbortSignal.any([this.#closing.signal, ...signals.filter((signal) => signal !== undefined)]);
  }

  #claim(): void {
    if (this.#closing.signal.aborted)
      throw new MetierError("closed", "This session is closed. Resume it to go on.");
    if (this.#busy)
      throw new MetierError("busy", "This session is still answering. Wait for it, or stop it.");
    this.#busy = true;
  }
}
