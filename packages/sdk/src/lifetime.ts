/** What must end when a runtime closes. */
export interface Lifetime {
  /** Has `release` run at the close, latest first. Returns the way to cancel that. */
  onClose(release: () => unknown): () => void;
  /** Runs `work` with a signal that also aborts at the close, which waits for the work to end. */
  run<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export function createLifetime(): Lifetime {
  const releases = new Set<() => unknown>();
  const onClose: Lifetime["onClose"] = (release) => {
    releases.add(release);
    return () => void releases.delete(release);
  };
  return {
    onClose,
    run(signal, work) {
      const closing = new AbortController();
      const result = work(signal ? AbortSignal.any([closing.signal, signal]) : closing.signal);
      const cancel = onClose(() => {
        closing.abort();
        return result.catch(() => {});
      });
      return result.finally(cancel);
    },
    async close() {
      for (const release of [...releases].reverse()) await release();
      releases.clear();
    },
  };
}
