import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { projectKey } from "../folders/folders.ts";

/** By a skill's path: the stamp of its files when they were scanned, and why it is held back, or "". */
export type Screenings = Map<string, { stamp: string; reason: string }>;

/** What earlier scans of one project found. A cache that cannot be read or written costs only time. */
export interface ScreeningCache {
  read(): Screenings;
  write(screenings: Screenings): Promise<void>;
}

/** Keeps screenings in memory and, given a `folder`, for later processes too. */
export function screeningCache(projectRoot: string, folder?: string): ScreeningCache {
  const file = folder && join(folder, `gate-${projectKey(projectRoot)}.json`);
  let known: Screenings | undefined;
  return {
    read: () => (known ??= readCache(file)),
    async write(screenings) {
      known = screenings;
      if (file) await writeCache(file, screenings);
    },
  };
}

async function writeCache(file: string, screenings: Screenings): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  const rows = [...screenings].map(([path, { stamp, reason }]) => [path, stamp, reason]);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, JSON.stringify({ v: version(), rows }), { fsync: false });
  } catch {
    // The next start scans again.
  }
}

function readCache(file: string | undefined): Screenings {
  const screenings: Screenings = new Map();
  try {
    const cache = file && JSON.parse(readFileSync(file, "utf8"));
    for (const [path, stamp, reason] of cache?.v === version() ? cache.rows : [])
      if (typeof reason === "string") screenings.set(path, { stamp, reason });
  } catch {
    screenings.clear();
  }
  return screenings;
}

/** The cache's key: its format and this code's install time, so that an upgrade scans again with the new rules. */
function version(): string {
  return `1:${statSync(fileURLToPath(import.meta.url)).ctimeMs}`;
}
