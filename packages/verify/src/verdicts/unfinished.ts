import { runKey } from "@metier/evals";
import type { Skill } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import type { Unfinished } from "../types.ts";
import { freshnessIn } from "./freshness.ts";
import { verdictsOf } from "./marks.ts";

/** A skill's verifications that have runs to go on from, the latest on each model that no verdict has followed. */
export async function unfinishedOf(context: VerifyContext, skill: Skill): Promise<Unfinished[]> {
  const { library, verdicts } = context;
  const store = await verdicts.existing();
  const starts = store?.starts((await library.records.keys())(skill)) ?? [];
  if (!store || starts.length === 0) return [];
  const { ofStored } = await freshnessIn(library, await library.read(), store)(skill);
  const marks = (await verdictsOf(context, skill)).filter(({ stale }) => !stale);
  const open = starts
    .filter(({ verdictId, digest }) => ofStored({ id: verdictId, digest }))
    .filter(
      ({ model, startedAt }) => !marks.some((mark) => mark.model === model && mark.createdAt >= startedAt),
    )
    .flatMap(({ digest: _, ...start }) => {
      const made = store.runs(start.verdictId).filter(({ status }) => status !== "error");
      const runs = [...new Map([...start.runs, ...made].map((run) => [runKey(run), run])).values()];
      return made.length > 0 ? { ...start, runs } : [];
    });
  return [...new Map(open.map((each) => [each.model, each])).values()].reverse();
}
