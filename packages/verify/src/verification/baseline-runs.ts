import { casesDigest, type RunRecord, type RunResult, runKey } from "@metier/evals";
import type { LibraryView } from "@metier/library";
import { hiddenPathsOf, type Surroundings } from "../compare/hidden-paths.ts";
import { repositoryHash } from "../compare/repository.ts";
import { familyOf, headOf } from "../family.ts";
import { shortHash, skillsHash } from "../verdicts/hashes.ts";
import type { Verdicts } from "../verdicts/storage.ts";
import type { Inputs } from "./inputs.ts";

/** The runs of one baseline, kept case by case under a hash of all that they depend on. */
export interface BaselineRuns {
  /** Those that earlier verifications made, marked as reused. */
  find(): RunResult[];
  save(run: RunResult, record: RunRecord): void;
  /** Gives a verdict its own copy of a reused run, with the transcript. */
  copyTo(verdictId: string, run: RunResult): void;
}

/** `conditions` is a hash of the models, the agent and what it may do. The candidate is no part of the key. */
export async function openBaselineRuns(
  store: Verdicts,
  surroundings: Surroundings,
  view: LibraryView,
  { skill, baseline, hashes, cases }: Inputs,
  conditions: string,
): Promise<BaselineRuns> {
  const family = familyOf(view, headOf(view, skill));
  const others = view.registry.all().filter((each) => !family.includes(each));
  const offered = new Set(view.offered);
  const library = [skillsHash(others), others.map((each) => [view.isTrial(each), offered.has(each)])];
  const repository =
    cases.some(({ workspace }) => workspace === "repo") &&
    (await repositoryHash(surroundings, hiddenPathsOf(surroundings, view, skill).withheld));
  const shared = [conditions, skill.id, hashes.baseline, baseline?.standIn?.id, hashes.relatives, library];
  const keys = new Map(
    cases.map((each) => [
      each.id,
      `baseline-${shortHash(shared, casesDigest([each]), each.workspace === "repo" && repository)}`,
    ]),
  );
  return {
    find: () => [...keys.values()].flatMap((key) => store.runs(key)).map((run) => ({ ...run, reused: true })),
    save(run, record) {
      const key = keys.get(run.caseId);
      if (key && run.arm === "baseline" && run.status !== "error")
        store.putRun(key, runKey(run), run, record);
    },
    copyTo(verdictId, run) {
      const record = store.detail(keys.get(run.caseId) ?? "", runKey(run));
      if (record) store.putRun(verdictId, runKey(run), run, { ...record, reused: true });
    },
  };
}
