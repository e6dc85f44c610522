/** Work that no request waits for, but that must finish before the app exits. Tasks run side by side. */
export class BackgroundTasks {
  readonly #running = new Set<Promise<unknown>>();

  /** A failure is logged, since nobody is there to catch it. */
  add(task: Promise<unknown>): void {
    const running = task.catch(console.error).finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  async finished(): Promise<void> {
    await Promise.all(this.#running);
  }
}
