import { on } from "node:events";
import { createInterface } from "node:readline/promises";
import { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { MetierError } from "@metier/sdk";
import { isPersonPresent } from "../terminal/consent.ts";
import { type Entry, note } from "./entries.ts";
import { type Choice, choiceFor, type View } from "./view.ts";

const LONGEST_LINE = 8 * 1024 * 1024;
const LINES_READ_AHEAD = 1_000;

/** The chat through pipes, or on a terminal that cannot draw: a message a line, answers on stdout, the rest on stderr. */
export class LineView implements View {
  readonly canAsk = isPersonPresent();
  readonly #left = new AbortController();
  readonly #ended = new AbortController();
  readonly #input = createInterface({ input: Readable.from(this.#wholeLines()), terminal: false });
  readonly #lines = on(this.#input, "line", { close: ["close"], highWaterMark: LINES_READ_AHEAD });
  #isTooLong = false;

  constructor() {
    this.#input.once("close", () => this.#ended.abort());
    if (!process.stdin.isTTY)
      this.print(note("Each line is one message. To send all of the input as one: metier run"));
  }

  async read(): Promise<string | undefined> {
    if (this.#left.signal.aborted) return undefined;
    if (this.canAsk) process.stderr.write("> ");
    const { value } = await this.#lines.next();
    if (!value && this.#isTooLong)
      throw new MetierError(
        "long-line",
        "A line of the input is over 8 MiB. Save it as a file, and name that.",
      );
    return value?.[0];
  }

  print({ kind, mark, text }: Entry): void {
    if (kind === "said") return;
    const stream = kind === "answer" || kind === "list" ? process.stdout : process.stderr;
    const marked = mark ? `${mark} ${text.replaceAll("\n", "\n  ")}` : text;
    stream.write(`${stream.isTTY ? marked : stripVTControlCharacters(marked)}\n`);
  }

  work<Result>(_label: string, task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return task(this.#left.signal);
  }

  async choose<Value>(question: string, choices: Choice<Value>[]): Promise<Value | undefined> {
    const rows = choices.map(({ label }, index) => `  ${index + 1}  ${label}\n`);
    const typed = await this.ask(`${question}\n${rows.join("")}Which?`);
    return typed ? choiceFor(typed.toLowerCase(), choices)?.value : undefined;
  }

  // A question takes the next line to arrive. Those that came before it stay in line as messages.
  async ask(question: string, fallback = ""): Promise<string | undefined> {
    if (!this.canAsk) return undefined;
    process.stderr.write(`${question} ${fallback && `[${fallback}] `}`);
    try {
      return (await this.#input.question("", { signal: this.#ended.signal })).trim() || fallback;
    } catch {
      return undefined;
    }
  }

  leave(): void {
    this.#left.abort();
    this.#input.close();
  }

  async close(): Promise<void> {
    this.leave();
    process.stdin.destroy();
  }

  // Readline would gather a line without end.
  async *#wholeLines(): AsyncGenerator<Buffer> {
    let [start, size]: [Buffer[], number] = [[], 0];
    try {
      for await (const chunk of process.stdin) {
        const end = chunk.lastIndexOf("\n") + 1;
        if (end > 0) {
          yield Buffer.concat([...start, chunk.subarray(0, end)]);
          [start, size] = [[], 0];
        }
        start.push(chunk.subarray(end));
        size += chunk.length - end;
        this.#isTooLong = size > LONGEST_LINE;
        if (this.#isTooLong) return;
      }
      yield Buffer.concat(start);
    } catch {
      // Closing the view, or the terminal, ends the input.
    }
  }

  // Lines that came in advance are messages of their own, each for a turn.
  takeQueued(): string[] {
    return [];
  }

  intercept(): void {}
  stream(): void {}
  endStream(): void {}
  clear(): void {}
  report(): void {}
  showStatus(): void {}
  offer(): void {}
  remember(): void {}
}
