import { matchesKey } from "@earendil-works/pi-tui";
import { color } from "../../terminal/output.ts";
import type { Entry } from "../entries.ts";
import type { Choice, Completion, View } from "../view.ts";
import { Asking } from "./asking.ts";
import { fit } from "./layout.ts";
import { Log } from "./log.ts";
import { Prompt } from "./prompt.ts";
import { menuQuestion, type Question, textQuestion } from "./questions.ts";
import { Activity, statusRows } from "./status.ts";
import { type Content, Terminal } from "./terminal.ts";

const ROWS_A_TICK = 5_000;

/** The chat on a terminal: the log in its scrollback, and below it an editor or a question. */
export class Screen implements View, Content {
  readonly canAsk = true;
  readonly #terminal = new Terminal(this);
  readonly #prompt = new Prompt(this.#terminal.tui, (message) => this.#send(message));
  readonly #redraw = (): void => this.#terminal.redraw();
  #log = new Log();
  #intercept?: (message: string) => boolean;
  #status: string[] = [];
  #wake?: () => void;
  #activity?: Activity;
  #asking?: Asking;
  #ticks = 0;
  #mayLeave = false;
  #hasLeft = false;

  async read(): Promise<string | undefined> {
    if (this.#prompt.queue.length === 0 && !this.#hasLeft)
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    return this.#hasLeft ? undefined : this.#prompt.queue.shift();
  }

  takeQueued(accepts: (message: string) => boolean): string[] {
    const { queue } = this.#prompt;
    const refused = queue.findIndex((message) => !accepts(message));
    return queue.splice(0, refused < 0 ? queue.length : refused);
  }

  intercept(handle: (message: string) => boolean): void {
    this.#intercept = handle;
  }

  print(entry: Entry): void {
    this.#log.add(entry);
    this.#redraw();
  }

  // The spinner's next frame draws it, so that a fast reply makes no more frames than a slow one.
  stream(markdown: string): void {
    this.#log.stream(markdown);
  }

  endStream(): void {
    this.#log.endStream();
  }

  clear(): void {
    this.#log = new Log();
    this.#terminal.reset();
  }

  async work<Result>(label: string, task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const activity = new Activity(label, () => this.#tick());
    this.#activity = activity;
    if (this.#hasLeft) activity.stop.abort();
    try {
      return await task(activity.stop.signal);
    } finally {
      activity.end();
      this.#activity = undefined;
      this.#redraw();
    }
  }

  report(label: string): void {
    if (this.#activity) this.#activity.label = label;
  }

  choose<Value>(question: string, choices: Choice<Value>[]): Promise<Value | undefined> {
    return this.#pose((done) => menuQuestion(question, choices, done), this.#activity !== undefined);
  }

  ask(question: string, fallback = "", { breaksIn = false } = {}): Promise<string | undefined> {
    return this.#pose((done) => textQuestion(question, fallback, done), breaksIn);
  }

  showStatus(parts: string[]): void {
    this.#status = parts;
    this.#redraw();
  }

  offer(completions: Completion[]): void {
    this.#prompt.completer.offer(completions);
  }

  remember(messages: string[]): void {
    this.#prompt.remember(messages);
  }

  leave(): void {
    this.#hasLeft = true;
    this.#interrupt();
    this.#wake?.();
  }

  close(): Promise<void> {
    this.leave();
    return this.#terminal.release();
  }

  handleInput(data: string): void {
    const mayLeave = this.#mayLeave;
    this.#mayLeave = false;
    const isBusy = Boolean(this.#activity ?? this.#asking);
    if (matchesKey(data, "ctrl+c")) {
      if (mayLeave) this.leave();
      else if (isBusy) this.#interrupt();
      else this.#prompt.discardDraft();
      this.#mayLeave = true;
    } else if (matchesKey(data, "ctrl+d") && this.#prompt.isEmpty) this.leave();
    else if (matchesKey(data, "ctrl+z")) this.#terminal.suspend();
    else if (matchesKey(data, "escape") && (this.#asking?.isActive || !this.#prompt.isCompleting))
      this.#interrupt();
    else for (const key of this.#asking?.take(data) ?? [data]) this.#prompt.take(key);
  }

  render(width: number): string[] {
    const log = this.#log.render(width);
    return this.#hasLeft ? log : log.concat(this.#foot(width).map((row) => fit(row, width)));
  }

  // The library compares every row at each frame, so a very long log gets fewer frames.
  #tick(): void {
    if (++this.#ticks < this.#log.height / ROWS_A_TICK) return;
    this.#ticks = 0;
    this.#redraw();
  }

  #foot(width: number): string[] {
    const question =
      this.#asking?.render(width, !this.#prompt.isEmpty || this.#prompt.queue.length > 0) ?? [];
    const rule = color.dim("─".repeat(width));
    if (this.#asking?.isActive) return ["", rule, ...question, rule];
    const hint = color.dim(this.#mayLeave ? "Ctrl+C again to leave" : "/help");
    return [
      "",
      ...(question.length > 0 ? [rule, ...question] : this.#activity ? [this.#activity.render(width)] : []),
      ...this.#prompt.render(width),
      ...(this.#prompt.isCompleting ? [] : statusRows([...this.#status, hint], width)),
    ];
  }

  #pose<Value>(
    make: (done: (value: Value) => void) => Question,
    breaksIn: boolean,
  ): Promise<Value | undefined> {
    if (this.#hasLeft || this.#activity?.stop.signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const done = (value?: Value): void => {
        this.#asking = undefined;
        this.#terminal.deferKeys();
        this.#redraw();
        resolve(value);
      };
      this.#asking = new Asking(make(done), { breaksIn, cancel: done, redraw: this.#redraw });
      this.#redraw();
    });
  }

  // Queued messages were written for a turn that will now not finish, so they go back to the editor.
  #interrupt(): void {
    this.#activity?.stop.abort();
    this.#asking?.cancel();
    this.#prompt.unqueue();
  }

  #send(message: string): void {
    if (this.#activity && this.#intercept?.(message)) return;
    this.#prompt.queue.push(message);
    this.#wake?.();
  }
}
