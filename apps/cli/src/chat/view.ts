import { constants } from "node:os";
import type { Entry } from "./entries.ts";

/** One thing to pick. A menu with a `key` is numbered; any other is narrowed by typing. */
export interface Choice<Value> {
  value: Value;
  label: string;
  description?: string;
  key?: string;
}

/** The choice that a number, or the start of a key, names. */
export function choiceFor<Value>(typed: string, choices: Choice<Value>[]): Choice<Value> | undefined {
  return choices.find(({ key }, index) => typed && (key?.startsWith(typed) || typed === String(index + 1)));
}

/** What a message may start with, such as `/help` or `/skill pdf`. */
export interface Completion {
  text: string;
  description: string;
  /** A second name, such as `/kit:plan`. It is offered only once its colon is typed. */
  isAlias?: boolean;
}

/** Where a chat happens: a terminal's screen, or plain lines. All text that it is given is safe for a terminal. */
export interface View {
  /** Whether there is a person to answer questions. */
  readonly canAsk: boolean;
  /** The next message, or nothing once the user has left. */
  read(): Promise<string | undefined>;
  /** Takes out the messages that were sent during work, up to the first that `accepts` turns down. */
  takeQueued(accepts: (message: string) => boolean): string[];
  /** Shows `handle` each message that is sent during work. One that it handles is not queued. */
  intercept(handle: (message: string) => boolean): void;
  print(entry: Entry): void;
  /** Adds to the answer that is coming. */
  stream(markdown: string): void;
  /** Takes the answer that was coming off the screen. */
  endStream(): void;
  /** Empties the screen. */
  clear(): void;
  /** Runs work that the user may interrupt. */
  work<Result>(label: string, task: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
  /** Says what the work is doing now. */
  report(label: string): void;
  /** Resolves to nothing if the user backs out. Keys that were typed before the question never answer it. */
  choose<Value>(question: string, choices: Choice<Value>[]): Promise<Value | undefined>;
  /** A question that `breaksIn` was not led up to by another, so it too waits for a pause in the typing. */
  ask(question: string, fallback?: string, options?: { breaksIn?: boolean }): Promise<string | undefined>;
  /** Shows the model and its figures. */
  showStatus(parts: string[]): void;
  offer(completions: Completion[]): void;
  /** Adds earlier messages, oldest first, to those that the arrow keys recall. */
  remember(messages: string[]): void;
  /** Stops any work and any question, and ends the reading. */
  leave(): void;
  /** Gives the terminal back. */
  close(): Promise<void>;
}

/** The screen where there is a terminal that can draw one, else lines. A signal to stop leaves it in good order. */
export async function openView(): Promise<View> {
  const canDraw = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
  const view = canDraw
    ? new (await import("./screen/screen.ts")).Screen()
    : new (await import("./line-view.ts")).LineView();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.once(signal, () => {
      process.exitCode = 128 + constants.signals[signal];
      process.once(signal, () => process.exit());
      view.leave();
    });
  return view;
}
