import { randomUUID } from "node:crypto";

/** Requests that wait, with no time limit, for a person to answer them by id. */
export class Waiting<Request, Answer> {
  readonly #open = new Map<string, { request: Request; settle(answer: Answer): void }>();
  readonly #unanswered: Answer;
  readonly #onChange: (requests: (Request & { id: string })[]) => void;

  /** `unanswered` is the answer to a request whose turn is stopped. */
  constructor(unanswered: Answer, onChange: (requests: (Request & { id: string })[]) => void) {
    this.#unanswered = unanswered;
    this.#onChange = onChange;
  }

  ask(request: Request, signal: AbortSignal): Promise<Answer> {
    const id = randomUUID();
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(this.#unanswered);
      const withdraw = (): void => settle(this.#unanswered);
      const settle = (answer: Answer): void => {
        signal.removeEventListener("abort", withdraw);
        this.#open.delete(id);
        this.#changed();
        resolve(answer);
      };
      signal.addEventListener("abort", withdraw);
      this.#open.set(id, { request, settle });
      this.#changed();
    });
  }

  /** Whether such a request was waiting. */
  answer(id: string, answer: Answer): boolean {
    const waiting = this.#open.get(id);
    waiting?.settle(answer);
    return waiting !== undefined;
  }

  #changed(): void {
    this.#onChange([...this.#open].map(([id, { request }]) => ({ ...request, id })));
  }
}
