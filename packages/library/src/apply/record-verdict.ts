import { randomUUID } from "node:crypto";
import { MetierError } from "@metier/core";
import { writeJournalled } from "@metier/store";
import { openEvidence, problemOf } from "../evidence/folder.ts";
import type { RecordedVerdict } from "../evidence/format.ts";
import type { SkillPlace } from "../folders/places.ts";
import { readState } from "../history/state.ts";
import type { StorageContext } from "../storage/storage.ts";
import { statusWrites } from "./evidence-writes.ts";

/** Adds a verdict to a skill's evidence file, and resolves to that file's path. It changes no status. */
export async function recordVerdict(
  context: StorageContext,
  skill: SkillPlace,
  verdict: RecordedVerdict,
): Promise<string> {
  const place = openEvidence(context).fileFor(skill);
  if (!place)
    throw new MetierError(
      "not-shared",
      `${skill.id} is outside the project, so it has no evidence file to record a verdict in.`,
    );
  await context.storage.withLock(async (history) => {
    const state = await readState(context, history, skill);
    const problem = state.evidence && problemOf(state.evidence);
    if (problem) throw new MetierError(problem.code, `${problem.path}: ${problem.message}`);
    const receipt = { key: state.key, change: randomUUID() };
    const writes = statusWrites(context, state, verdict);
    await writeJournalled(
      { folder: context.storage.journalFolder(receipt.change), receipt, writes },
      async () => {},
    );
  });
  return place.path;
}
