import { describeError } from "@metier/core";
import type { Diagnostic } from "@metier/skills";
import { databaseFile } from "../folders/folders.ts";
import type { StorageContext } from "../storage/storage.ts";

/** Tries what every change begins with: undoing one that was interrupted, and reading history. */
export async function checkHistory({ storage, home, projectRoot }: StorageContext): Promise<Diagnostic[]> {
  const attempt = (path: string, work: () => Promise<unknown>): Promise<Diagnostic[]> =>
    work().then(
      () => [],
      (error) => [{ ...describeError(error), severity: "error", path }],
    );
  const unreadable = await attempt(home ? databaseFile(home) : projectRoot, async () =>
    (await storage.readHistory())?.scan(),
  );
  return unreadable.length > 0 ? unreadable : attempt(storage.journalFolder(""), storage.recover);
}
