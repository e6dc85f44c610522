import { dirname } from "node:path";
import { type Arm, type EvalCase, findQueries, type Report, type TriggerQuery } from "@metier/evals";
import type { LibraryView } from "@metier/library";
import type { Skill } from "@metier/skills";
import { evalPlaceOf, ownSuite } from "../cases/files.ts";
import { caseKey, MIN_TO_SPLIT } from "../cases/split.ts";
import { ancestorsOf, familyOf } from "../family.ts";
import type { TriggerRates } from "../improvement.ts";
import type { AgentRunner } from "../runner.ts";
import { loadsFor, MAX_STEPS } from "../verification/triggers.ts";

const NEIGHBOURS = 3;

/** The skills whose descriptions are nearest to this one's, but for those that it holds or is held by. */
export async function neighboursOf(view: LibraryView, skill: Skill): Promise<Skill[]> {
  const relatives = [...familyOf(view, skill), ...ancestorsOf(view, skill)];
  const among = view.offered.filter((each) => !relatives.includes(each));
  const found = await view.search(`${skill.id} ${skill.description}`, NEIGHBOURS, { among });
  const neighbours = found.map((result) => result.skill);
  // A vague description shares no word with any other, and its rewording must still leave their requests alone.
  for (const other of among)
    if (neighbours.length < NEIGHBOURS && !neighbours.includes(other) && requestsFor(other).length > 0)
      neighbours.push(other);
  return neighbours;
}

/**
 * A skill's trigger queries, as cases whose one criterion is the load. Requests that its neighbours are for come after
 * them as near misses, at most as many as should load it.
 */
export function triggerCases(skill: Skill, neighbours: readonly Skill[]): EvalCase[] {
  const own = queriesOf(skill).map((query, index) => caseOf(`query-${index + 1}`, query));
  const taken = new Set(own.map(caseKey));
  const nearMisses = neighbours
    .flatMap((neighbour) =>
      requestsFor(neighbour).map((query, rank) => ({
        rank,
        nearMiss: caseOf(`${neighbour.id}-${rank + 1}`, { query, shouldTrigger: false }),
      })),
    )
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ nearMiss }) => (taken.has(caseKey(nearMiss)) ? [] : nearMiss));
  return [...own, ...nearMisses.slice(0, own.filter(({ load }) => load?.expected).length)];
}

/** The same agent, which stops once it is clear whether it loads the skill, and answers with what it loaded. */
export function probing(runner: AgentRunner, id: string): AgentRunner {
  return {
    ...runner,
    async start(run) {
      const agent = await runner.start({ ...run, maxSteps: MAX_STEPS });
      return {
        async *send(query, signal) {
          const loaded = await loadsFor(agent, query, id, signal);
          signal.throwIfAborted();
          for (const each of loaded) yield { type: "skill", id: each };
          yield { type: "end", reason: "done", answer: `Loaded: ${loaded.join(", ") || "no skill"}` };
        },
        transcript: () => [],
        close: () => agent.close(),
      };
    },
  };
}

/** One arm's precision and recall. As in a verification, a query has triggered if more than half of its runs loaded. */
export function triggerRates(queries: readonly EvalCase[], report: Report, arm: Arm): TriggerRates {
  const results = queries.flatMap(({ id, load }) => {
    const runs =
      report.cases.find((each) => each.id === id)?.[arm].runs.filter(({ status }) => status !== "error") ??
      [];
    const triggered = runs.filter(({ loaded }) => loaded).length > runs.length / 2;
    return runs.length > 0 ? { triggered, wanted: load?.expected === true } : [];
  });
  const hits = results.filter(({ triggered, wanted }) => triggered && wanted).length;
  const share = (field: "triggered" | "wanted"): number | null => {
    const { length } = results.filter((result) => result[field]);
    return length ? hits / length : null;
  };
  return { precision: share("triggered"), recall: share("wanted") };
}

/** Where a skill has few queries, the prompts of its cases stand in. */
function queriesOf(skill: Skill): TriggerQuery[] {
  const queries = findQueries(dirname(evalPlaceOf(skill).queries), { skill: skill.id });
  if (queries.length >= MIN_TO_SPLIT && queries.some(({ shouldTrigger }) => shouldTrigger)) return queries;
  const prompts = ownSuite(skill)
    .cases.filter(({ prompt, files }) => files.length === 0 && !queries.some(({ query }) => query === prompt))
    .map(({ prompt, load }) => ({ query: prompt, shouldTrigger: load?.expected ?? true }));
  return [...queries, ...prompts];
}

function requestsFor(neighbour: Skill): string[] {
  try {
    return queriesOf(neighbour).flatMap(({ query, shouldTrigger }) => (shouldTrigger ? query : []));
  } catch {
    // Another skill's broken eval file is for its own verification to report.
    return [];
  }
}

function caseOf(id: string, { query, shouldTrigger }: TriggerQuery): EvalCase {
  const empty = { assertions: [], checks: [], files: [], modelWritten: false };
  return { id, prompt: query, load: { expected: shouldTrigger }, workspace: "empty", ...empty };
}
