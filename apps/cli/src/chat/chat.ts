import { type Approver, describeError, type Message, type Runtime, type Session } from "@metier/sdk";
import { openSession, type SessionFlags } from "../session-flags.ts";
import { color } from "../terminal/output.ts";
import { plain, shortPath } from "../terminal/text.ts";
import { askApproval } from "./approval.ts";
import { commandIn, completionsOf } from "./commands.ts";
import { failure, note, said } from "./entries.ts";
import { Meter } from "./meter.ts";
import { earlierMessages, opening, replay } from "./opening.ts";
import { chooseModel, suggestRouter } from "./setup.ts";
import { indexing, Turn, WORKING } from "./turn.ts";
import type { View } from "./view.ts";

// With one of these the chat still opens, since it is where a person chooses another model.
const MODEL_PROBLEMS = new Set(["no-model", "no-key"]);

/** Joins a view to one session at a time. The session opens as soon as there is a model for it. */
export class Chat {
  readonly runtime: Runtime;
  readonly view: View;
  #flags: SessionFlags;
  #session?: Session;
  #turn?: Turn;
  #meter = new Meter();

  constructor(runtime: Runtime, view: View, flags: SessionFlags) {
    this.runtime = runtime;
    this.view = view;
    this.#flags = flags;
  }

  get transcript(): readonly Message[] {
    return this.#session?.transcript ?? [];
  }

  /** Takes messages until the user leaves. */
  async run(first: string): Promise<void> {
    const { runtime, view } = this;
    for (const entry of opening(await runtime.overview())) view.print(entry);
    if (view.canAsk) view.remember(await earlierMessages(runtime));
    await this.#open(this.#flags).catch(async (error) => {
      if (!MODEL_PROBLEMS.has(describeError(error).code)) throw error;
      if (view.canAsk && !first) await this.#attempt(() => this.session());
    });
    await this.#refresh();
    for (let message = first || (await view.read()); message !== undefined; message = await view.read()) {
      const text = message.trim();
      if (!text) continue;
      view.print(said(text));
      await this.#attempt(() => (commandIn(text) ?? (() => this.send(text)))(this));
      await this.#refresh();
    }
    this.#sayHowToResume();
  }

  /** The open session. With no model set, a person is asked for one first, and may back out. */
  async session(): Promise<Session | undefined> {
    try {
      if (!this.#session) await this.#open(this.#flags);
    } catch (error) {
      if (describeError(error).code !== "no-model" || !this.view.canAsk) throw error;
      this.view.print(note("No model is set. Choose one now, or later with /model."));
      await this.changeModel();
    }
    return this.#session;
  }

  async send(text: string): Promise<void> {
    const session = await this.session();
    if (!session) return;
    const turn = new Turn(this.view);
    this.#turn = turn;
    await this.view.work(WORKING, async (signal) => {
      for await (const event of session.send(text, { signal, onProgress: indexing(this.view) })) {
        turn.show(event);
        this.#meter.count(event);
        if (event.type === "reply" || event.type === "compaction") this.#showStatus();
        if (event.type === "end" && event.reason === "error") this.#failed();
      }
    });
  }

  async compact(): Promise<void> {
    await this.work("Compacting", async (signal) => {
      const compaction = await this.#session?.compact({ signal });
      if (!compaction) return this.view.print(note("There is too little to compact."));
      new Turn(this.view).show({ type: "compaction", ...compaction });
      this.#meter.count({ type: "compaction", ...compaction });
    });
  }

  /** Runs a task that rejects when the user interrupts it, which is no failure. */
  async work(label: string, task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    await this.view.work(label, async (signal) => {
      try {
        await task(signal);
      } catch (error) {
        if (!signal.aborted) throw error;
        this.view.print(note("Interrupted."));
      }
    });
  }

  /** Moves to the named model, or to one that the user picks. The first model of all is saved. */
  async changeModel(named?: string): Promise<void> {
    const { runtime, view } = this;
    if (!named && !view.canAsk)
      return view.print(note(`The model is ${this.#session?.model.id ?? "not set"}.`));
    const model = named || (await chooseModel(runtime, view));
    if (!model) return;
    const isFirst = (await runtime.overview()).model === undefined;
    const save = async (): Promise<void> =>
      view.print(
        note(`Saved ${model} as your model in ${shortPath(await runtime.config.set("model", model))}.`),
      );
    // A picked model is saved even if its key is still to be exported; a typed one must first prove to be a model.
    if (isFirst && !named) await save();
    if (this.#session) this.#session.useModel(model);
    else await this.#open({ ...this.#flags, model });
    this.#flags = { ...this.#flags, model };
    if (!isFirst) view.print(note(`Using ${model}. To keep it: metier config set model ${model}`));
    else if (named) await save();
    await suggestRouter(runtime, view, model);
  }

  /** Leaves this session for a saved one, or for a new one. The model and auto mode carry over. */
  async switchTo(id?: string): Promise<void> {
    await this.#open({ ...this.#flags, continue: undefined, session: id });
    if (!id) this.view.print(note("This is a new session."));
  }

  async #open(flags: SessionFlags): Promise<void> {
    const { runtime, view } = this;
    const approve: Approver = (request) => {
      this.#turn?.previewed(request.preview);
      return askApproval(view, request);
    };
    const session = await openSession(runtime, flags, {
      model: flags.model,
      auto: this.#session?.auto ?? flags.auto,
      approve: view.canAsk ? approve : undefined,
    });
    this.#sayHowToResume();
    await this.#session?.close();
    this.#session = session;
    this.#meter = new Meter();
    this.#showStatus();
    if (session.transcript.length === 0) return;
    view.print(note(`Resumed session ${session.id}.`));
    if (view.canAsk) for (const entry of replay(session.transcript)) view.print(entry);
  }

  // Any turn, and any other program, may have changed the library.
  async #refresh(): Promise<void> {
    const { runtime, view } = this;
    this.#showStatus();
    if (view.canAsk)
      await this.#attempt(async () => view.offer(completionsOf((await runtime.skills.list()).skills)));
  }

  async #attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.view.print(failure(describeError(error).message));
      this.#failed();
    }
  }

  // A person has seen the failure and gone on; a script has only the exit code.
  #failed(): void {
    if (!this.view.canAsk) process.exitCode = 1;
  }

  #showStatus(): void {
    const session = this.#session;
    this.view.showStatus([
      ...(session?.auto ? [color.yellow("auto")] : []),
      color.dim(plain(session?.model.id ?? "no model: /model")),
      ...this.#meter.figures(session?.model.contextWindow),
    ]);
  }

  #sayHowToResume(): void {
    if (!this.#session?.transcript.length) return;
    const model = this.#flags.model ? ` --model ${this.#session.model.id}` : "";
    this.view.print(note(`To resume this session:\nmetier --session ${this.#session.id}${model}`));
  }
}
