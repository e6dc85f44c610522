import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@metier/core";
import type { Library, LibraryView } from "@metier/library";
import { LEDGER_PATH, listResources } from "@metier/skills";
import { evalPlaceOf } from "@metier/verify";
import type { SettingsStore } from "../config/store.ts";
import type { RuntimeStorage } from "../storage/storage.ts";

const TOPICS = ["skills", "history", "sessions", "memory", "settings"] as const;
const LEAST_PAUSE_MS = 500;
/** The pause between polls, as a multiple of a poll's duration, so that a large library is polled less often. */
const PAUSE_FACTOR = 20;
const LONGEST_PAUSE_MS = 4_000;

/** The kinds of change that a host is told of. `history` stands for versions, verdicts and use. */
export type WatchTopic = (typeof TOPICS)[number];

/** Notices what any process changes: the CLI, an editor, git, or this runtime. */
export interface Watcher {
  /**
   * Calls `onChange` with every topic at once, then with those that change. Resolves when `signal` aborts.
   * Of most skills it sees only the Markdown file; of trials and the ids `inView`, the resources and cases too.
   */
  watch(
    onChange: (topics: WatchTopic[]) => void,
    options: { signal: AbortSignal; inView?(): Iterable<string> },
  ): Promise<void>;
}

interface WatchContext {
  readonly projectRoot: string;
  readonly library: Pick<Library, "read">;
  readonly config: SettingsStore;
  readonly storage: Pick<RuntimeStorage, "filesOf">;
}

// It polls, which sees links and folders that do not exist yet. With the option `watch`, a poll costs little.
export function createWatcher(context: WatchContext): Watcher {
  return {
    async watch(onChange, { signal, inView = () => [] }) {
      const skillsMark = skillsMarker(context, inView);
      let last: Marks | undefined;
      while (!signal.aborted) {
        const started = performance.now();
        const marks = await marksOf(context, skillsMark);
        const changed = TOPICS.filter((topic) => !last || last[topic] !== marks[topic]);
        last = marks;
        if (changed.length > 0 && !signal.aborted) onChange(changed);
        const pause = Math.min(LONGEST_PAUSE_MS, (performance.now() - started) * PAUSE_FACTOR);
        await sleep(Math.max(LEAST_PAUSE_MS, pause), undefined, { signal }).catch(() => {});
      }
    },
  };
}

/** For each topic, a value that stays the same until it changes. */
type Marks = Record<WatchTopic, unknown>;

async function marksOf(context: WatchContext, skillsMark: () => Promise<unknown>): Promise<Marks> {
  const { projectRoot, config, storage } = context;
  return {
    skills: await markOf(skillsMark),
    history: await markOf(() => stamps(storage.filesOf("history"))),
    sessions: await markOf(() => stamps(storage.filesOf("sessions"))),
    memory: await markOf(() => stamps([join(projectRoot, LEDGER_PATH)])),
    settings: await markOf(() => JSON.stringify(config.reload())),
  };
}

/** The latest modification time never falls, so a skill that enters or leaves `inView` does not count as a change. */
function skillsMarker(context: WatchContext, inView: () => Iterable<string>): () => Promise<unknown> {
  let mark: { registry?: unknown; latest: number } = { latest: Date.now() };
  return async () => {
    const library = await context.library.read();
    const latest = closelyWatched(library, inView()).reduce(
      (time, path) => Math.max(time, statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0),
      mark.latest,
    );
    if (library.registry !== mark.registry || latest > mark.latest)
      mark = { registry: library.registry, latest };
    return mark;
  };
}

/** Folders are included, since a deletion shows only in its folder's modification time. */
function closelyWatched({ registry, isTrial }: LibraryView, ids: Iterable<string>): string[] {
  const skills = [...registry.all().filter(isTrial), ...[...ids].flatMap((id) => registry.get(id) ?? [])];
  const files = skills.flatMap((skill) => [
    skill.path,
    evalPlaceOf(skill).cases,
    ...listResources(skill, registry.childrenOf(skill.id)).map((path) => join(dirname(skill.path), path)),
  ]);
  return [...new Set(files.flatMap((file) => [file, dirname(file)]))];
}

/** A failure is a state like any other: breaking a file is a change, and so is mending it. */
async function markOf(look: () => unknown): Promise<unknown> {
  try {
    return await look();
  } catch (error) {
    return messageOf(error);
  }
}

function stamps(files: string[]): string {
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((each) => `${each?.size}:${each?.mtimeMs}`).join();
}
