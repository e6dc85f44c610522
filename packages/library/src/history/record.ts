import { readSkillFiles, skillDigest } from "@metier/skills";
import { appendVersions } from "@metier/versioning";
import type { SkillPlace } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";
import { readState, snapshotOf } from "./state.ts";

/** Records the files on disk as a new version, unless they equal the latest. It writes nothing into the project. */
export async function recordOnLoad(context: StorageContext, skill: SkillPlace): Promise<{ digest: string }> {
  const { storage } = context;
  if (skill.scope === "bundled" || !storage.keepsHistory)
    return { digest: skillDigest(readSkillFiles(skill).files) };
  // Most loads find the skill recorded already, and need not wait for the lock.
  const known = await storage.readHistory();
  const seen = known && (await readState(context, known, skill));
  if (seen && !snapshotOf(seen)) return { digest: seen.digest };
  // What looked like an edit may have been another process's change, half way through.
  return storage.withLock(async (history) => {
    const state = await readState(context, history, skill);
    // A skill past the limits was read only in part, and a partial version could not be restored.
    const snapshot = !state.problems.some(({ rule }) => rule === "too-large") && snapshotOf(state);
    if (snapshot) await appendVersions(history.storage, [snapshot]);
    return { digest: state.digest };
  });
}
