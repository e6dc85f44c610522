import {
  type ApprovalPolicy,
  type Compaction,
  type Conversation,
  compact,
  describeError,
  estimateTokens,
  type Message,
  MetierError,
  type Model,
  runAgent,
  type Tool,
  type UserMessage,
  untilAborted,
} from "@metier/core";
import type { LibraryView } from "@metier/library";
import type { Reader } from "../disclosure/load.ts";
import { offerSkills } from "../disclosure/offer.ts";
import type { SessionContext } from "./context.ts";
import { restoreEnvironment } from "./environment.ts";
import { systemPromptOf } from "./instructions.ts";
import { type Overview, overviewOf } from "./overview.ts";
import { createPolicy, warnOfIdleGrants } from "./policy.ts";
import type { Session, SessionEvent, SessionOptions, TurnOptions } from "./session.ts";
import { createToolbox, type Toolbox } from "./toolbox.ts";
import { userMessage } from "./user-message.ts";

type Setup = { system: string; tools: Tool[] };

/** Joins one conversation to the library, the tools and the policy. */
export class AgentSession implements Session {
  model: Model;
  readonly #context: SessionContext;
  readonly #conversation: Conversation;
  readonly #policy: ApprovalPolicy;
  readonly #toolbox: Toolbox;
  readonly #pending: SessionEvent[] = [];
  readonly #closing = new AbortController();
  readonly #cancelClose: () => void;
  #library: LibraryView | undefined;
  #busy = false;
  #spoke = false;

  constructor(context: SessionContext, conversation: Conversation, options: SessionOptions) {
    this.#context = context;
    this.#conversation = conversation;
    this.#policy = createPolicy(context, options, () => this.model);
    this.model = typeof options.model === "object" ? options.model : context.model(options.model);
    this.#toolbox = createToolbox(context, () => this.#reader());
    warnOfIdleGrants(context, options.allow ?? [], this.#toolbox.names);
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

  useModel(name: string): void {
    this.model = this.#context.model(name);
  }

  async *send(text: string, options: TurnOptions = {}): AsyncGenerator<SessionEvent, void> {
    const stop = new AbortController();
    const signal = AbortSignal.any([
      stop.signal,
      this.#closing.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    this.#claim();
    let unlock: (() => void) | undefined;
    try {
      unlock = await this.#conversation.lock();
      yield* this.#turn(text, { ...options, signal });
    } catch (error) {
      if (signal.aborted) yield { type: "end", reason: "aborted", answer: "" };
      else yield { type: "end", reason: "error", answer: "", error: describeError(error) };
    } finally {
      // A host that stops reading leaves no tool running.
      stop.abort();
      unlock?.();
      this.#busy = false;
    }
  }

  async compact({ signal = this.#closing.signal }: TurnOptions = {}): Promise<Compaction | undefined> {
    this.#claim();
    let unlock: (() => void) | undefined;
    try {
      unlock = await this.#conversation.lock();
      return await compact(
        { model: this.model, conversation: this.#conversation, signal },
        await this.#prepare(),
      );
    } finally {
      unlock?.();
      this.#busy = false;
    }
  }

  async overview(): Promise<Overview> {
    return overviewOf(this.#context, this.#library ?? (await this.#context.library.read()));
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    this.#cancelClose();
    await this.#toolbox.shell.close();
    if (this.#spoke) await this.#context.onEnd?.(this.id);
  }

  async *#turn(
    text: string,
    { signal, onProgress }: TurnOptions & { signal: AbortSignal },
  ): AsyncGenerator<SessionEvent, void> {
    if (!text.trim()) throw new MetierError("empty-message", "The message is empty.");
    // The window sets the size of a skill's pages, so it is looked up before one is attached.
    const ready = Promise.all([this.model.lookUp?.(signal), this.#context.servers?.connect()]);
    // A turn that is stopped meanwhile goes on as far as saving its message.
    const [warnings = []] = await untilAborted(ready, signal).catch((error) => {
      if (!signal.aborted) throw error;
      return [];
    });
    this.#pending.push(...warnings);
    this.#library = await this.#context.library.read();
    await this.#conversation.append(await this.#userMessage(text, { signal, onProgress }));
    if (!this.#spoke && !this.#context.home) await this.#warnOfProblems();
    this.#spoke = true;
    yield* this.#pending.splice(0);
    const first = [this.#setup()];
    const events = runAgent({
      model: this.model,
      conversation: this.#conversation,
      prepare: () => first.pop() ?? this.#prepare(),
      policy: this.#policy,
      maxSteps: this.#context.settings.maxSteps,
      signal,
    });
    for await (const event of events) {
      if (event.type === "tool-end") yield* this.#pending.splice(0);
      if (event.type === "compaction") await restoreEnvironment(this.#context, this.#conversation);
      yield event;
    }
  }

  // A host with its own storage has no `metier skill doctor` to turn to.
  async #warnOfProblems(): Promise<void> {
    for (const { path, message, code } of (await this.overview()).problems)
      this.#context.warn(`${path}: ${message}`, code);
  }

  async #prepare(): Promise<Setup> {
    this.#library = await this.#context.library.read();
    return this.#setup();
  }

  #setup(): Setup {
    const offer = offerSkills(this.#reader(), this.#toolbox.wants, this.#conversation.transcript);
    return {
      system: systemPromptOf(this.#context, offer.system),
      tools: [...offer.tools, ...this.#toolbox.tools, ...(this.#context.servers?.current ?? [])],
    };
  }

  #userMessage(text: string, options: TurnOptions & { signal: AbortSignal }): Promise<UserMessage> {
    const { messages } = this.#conversation;
    return userMessage(text, {
      ...options,
      model: this.model,
      reader: this.#reader(),
      messages,
      wants: this.#toolbox.wants,
      onWarning: (message) => this.#pending.push({ type: "warning", message }),
      onUsage: (usage) => {
        const contextTokens = estimateTokens({ ...this.#setup(), messages });
        this.#pending.push({ type: "reply", text: "", usage, contextTokens });
      },
    });
  }

  #reader(): Reader & { context: SessionContext } {
    if (!this.#library) throw new Error("A tool ran outside a turn.");
    const { contextWindow } = this.model;
    return {
      context: this.#context,
      library: this.#library,
      contextWindow,
      hasTool: (name) => this.#toolbox.names.includes(name) && this.#toolbox.wants(name),
      onLoad: (event) => this.#pending.push(event),
    };
  }

  #claim(): void {
    if (this.#closing.signal.aborted)
      throw new MetierError("closed", "This session is closed. Resume it to go on.");
    if (this.#busy)
      throw new MetierError("busy", "This session is still answering. Wait for it, or stop it.");
    this.#busy = true;
  }
}
