import { runKey } from "@metier/evals";
import type { Skill } from "@metier/skills";
import { ownSuite } from "../cases/files.ts";
import { splitCases } from "../cases/split.ts";
import type { VerifyContext } from "../context.ts";
import { findVerdict, latestVerdicts } from "../verdicts/marks.ts";
import { tunedCases } from "../verdicts/tuned.ts";
import { describeRun, fitting, worstRuns } from "./evidence.ts";

const MOST = { failures: 6, characters: 12_000 };

/**
 * A skill's latest verdict as plain JSON for an agent, with the failed runs of its working cases. Of the held-out
 * ones it gives only their number, since an agent that edits a skill is an editor too.
 */
export async function verdictForAgent(
  sources: Pick<VerifyContext, "library" | "verdicts">,
  skill: Skill,
): Promise<object | undefined> {
  const mark = (await latestVerdicts(sources, [skill])).get(skill.path);
  const verdict = mark && (await findVerdict(sources, mark.verdictId));
  if (!verdict) return undefined;

  const store = await sources.verdicts.open();
  const { verdictId, recommendation, reasons, against, model, createdAt, baseline, candidate } = verdict;
  const cases = ownSuite(skill).cases.filter(({ id }) => !verdict.skipped.some((each) => each.id === id));
  // With too few cases to split, none is held out yet.
  const { working = cases, heldOut = [] } =
    splitCases(cases, await tunedCases(sources.library, store, skill)) ?? {};
  // Since a stale verdict, an id may have passed to another case, even to one that is held out.
  const measured = verdict.cases.filter((each) =>
    working.some(({ id, prompt }) => id === each.id && prompt === each.prompt),
  );
  const failedRuns = worstRuns(
    working,
    measured.flatMap((each) => each.candidate.runs),
  )
    .filter(({ run }) => run.status === "failed")
    .slice(0, MOST.failures)
    .flatMap(({ evalCase, run }) => {
      const record = store.detail(verdictId, runKey(run));
      return record ? describeRun(evalCase, record) : [];
    });
  return {
    ...{ recommendation, reasons, stale: mark.stale, createdAt, model, against },
    score: { baseline: baseline.score, candidate: candidate.score },
    casesHeldOut: heldOut.length,
    failedRuns: fitting(failedRuns, MOST.characters),
  };
}
