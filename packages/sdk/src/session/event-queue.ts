/** Lets events that arise inside a running call reach the host while the loop still waits for that call. */
export class EventQueue<Event> {
  readonly #waiting: { event: Event; seen(): void }[] = [];
  #wake?: () => void;
  #isClosed = false;

  /** Resolves once the host has seen the event, or has stopped reading. */
  push(event: Event): Promise<void> {
    if (this.#isClosed) return Promise.resolve();
    return new Promise((seen) => {
      this.#waiting.push({ event, seen });
      this.#wake?.();
    });
  }

  /** Yields the events of `source`, each after those pushed before it. If the host leaves early, it calls `stop`. */
  async *merge(source: AsyncGenerator<Event, void>, stop: () => void): AsyncGenerator<Event, void> {
    try {
      while (true) {
        const next = source.next();
        yield* this.#until(next);
        const step = await next;
        if (step.done) return;
        yield step.value;
      }
    } finally {
      stop();
      this.#isClosed = true;
      for (const { seen } of this.#waiting.splice(0)) seen();
      await source.return();
    }
  }

  async *#until(work: Promise<unknown>): AsyncGenerator<Event, void> {
    let isSettled = false;
    const settle = (): void => {
      isSettled = true;
      this.#wake?.();
    };
    work.then(settle, settle);
    while (!isSettled || this.#waiting.length > 0) {
      const [first] = this.#waiting;
      if (first) {
        yield first.event;
        this.#waiting.shift()?.seen();
      } else
        await new Promise<void>((wake) => {
          this.#wake = wake;
        });
    }
  }
}
