import type { VerdictEntry, VerdictStore } from "./verdict-store.ts";

/** Keeps verdicts for as long as the process lives. */
export function memoryVerdicts<Report, Run, Detail, Improvement = unknown, Start = unknown>(): VerdictStore<
  Report,
  Run,
  Detail,
  Improvement,
  Start
> {
  const verdicts = new Map<string, { entry: VerdictEntry; report: Report }>();
  const runs = new Map<string, Map<string, { run: Run; detail: Detail }>>();
  const improvements = new Map<string, Map<string, Improvement>>();
  const starts = new Map<string, { subject: string; start: Start }>();
  return {
    put(entry, report) {
      verdicts.delete(entry.id);
      verdicts.set(entry.id, structuredClone({ entry, report }));
    },
    entries: () =>
      [...verdicts.values()]
        .map(({ entry }) => entry)
        .reverse()
        .sort((a, b) => b.createdAt.localeCompare(a.createdAt)),
    report: (id) => structuredClone(verdicts.get(id)?.report),
    putRun(id, key, run, detail) {
      runs.set(id, (runs.get(id) ?? new Map()).set(key, structuredClone({ run, detail })));
    },
    runs: (id) => [...(runs.get(id)?.values() ?? [])].map(({ run }) => run),
    detail: (id, key) => runs.get(id)?.get(key)?.detail,
    putStart(id, subject, start) {
      starts.delete(id);
      starts.set(id, structuredClone({ subject, start }));
    },
    starts: (subject) =>
      [...starts].flatMap(([id, each]) =>
        each.subject === subject && !verdicts.has(id) ? [each.start] : [],
      ),
    putImprovement(id, subject, improvement) {
      improvements.set(
        subject,
        (improvements.get(subject) ?? new Map()).set(id, structuredClone(improvement)),
      );
    },
    improvements: (subject) => structuredClone([...(improvements.get(subject)?.values() ?? [])]),
  };
}
