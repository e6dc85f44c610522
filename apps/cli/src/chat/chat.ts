import { describeError, type Message, type Runtime, type Session, type SessionOptions } from "@metier/sdk";
import { openSession, type SessionFlags } from "../session-flags.ts";
import { shortPath } from "../terminal/text.ts";
import { commandIn, completionsOf } from "./commands.ts";
import { failure, note, said } from "./entries.ts";
import { filesIn, takeSteering } from "./messages.ts";
import { Meter } from "./meter.ts";
import { earlierMessages, opening, replay } from "./opening.ts";
import { chooseModel, suggestRouter } from "./setup.ts";
import { statusOf } from "./status.ts";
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
  #turn: Turn;
  #meter = new Meter();
  #skillIds = new Set<string>();

  constructor(runtime: Runtime, view: View, flags: SessionFlags) {
    this.runtime = runtime;
    this.view = view;
    this.#flags = flags;
    this.#turn = new Turn(view);
  }

  get transcript(): readonly Message[] {
    return this.#session?.transcript ?? [];
  }

  /** The tokens used, as the rows of a table. */
  get usage(): string[][] {
    return this.#meter.rows(this.#session?.model.contextWindow);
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
    view.intercept((message) => {
      const isForNow = commandIn(message.trim())?.atOnce === true;
      if (isForNow) void this.#handle(message.trim());
      return isForNow;
    });
    for (let message = first || (await view.read()); message !== undefined; message = await view.read()) {
      if (!message.trim()) continue;
      await this.#handle(message.trim());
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
    const { view } = this;
    const options = { files: filesIn(text), steer: () => takeSteering(view), onProgress: indexing(view) };
    await view.work(WORKING, async (signal) => {
      for await (const event of session.send(text, { ...options, signal })) {
        turn.show(event);
        this.#meter.count(event);
        const { type } = event.type === "subagent" ? event.event : event;
        if (type === "reply" || type === "compaction") this.#showStatus();
        if (event.type === "end" && event.reason === "error") this.#failed();
        if (event.type === "end" && event.reason === "done" && session.planning)
          view.print(note("Say what to alter, or let it make the changes with: /plan go"));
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

  /** Leaves this session for a saved one, or for a new one. The model and the modes carry over. */
  async switchTo(id?: string): Promise<void> {
    await this.#open({ ...this.#flags, continue: undefined, plan: undefined, session: id });
    if (!id) this.view.print(note("This is a new session."));
  }

  async #handle(text: string): Promise<void> {
    const action = commandIn(text, { isTyped: this.view.canAsk });
    this.view.print(said(text));
    if (action?.command && this.#skillIds.has(action.command))
      this.view.print(
        note(`This is the chat's own command. For your skill of that name: /skill ${action.command}`),
      );
    await this.#attempt(() => (action ? action(this) : this.send(text)));
    this.#showStatus();
  }

  async #open(flags: SessionFlags): Promise<void> {
    const { runtime, view } = this;
    const person: SessionOptions = {
      approve: (request) => this.#turn.approve(request),
      ask: (question) => this.#turn.ask(question),
    };
    const session = await openSession(runtime, flags, { model: flags.model, ...(view.canAsk && person) });
    // Setting it for no reason would keep the session from following the settings.
    if (this.#session && session.auto !== this.#session.auto) session.auto = this.#session.auto;
    if (this.#session?.planning && flags.session === undefined) session.planning = true;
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
    if (!view.canAsk) return;
    await this.#attempt(async () => {
      const { skills } = await runtime.skills.list();
      this.#skillIds = new Set(skills.map(({ id }) => id));
      view.offer(completionsOf(skills));
    });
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
    this.view.showStatus(statusOf(this.#session, this.#meter));
  }

  #sayHowToResume(): void {
    if (!this.#session?.transcript.length) return;
    const model = this.#flags.model ? ` --model ${this.#session.model.id}` : "";
    this.view.print(note(`To resume this session:\nmetier --session ${this.#session.id}${model}`));
  }
}
