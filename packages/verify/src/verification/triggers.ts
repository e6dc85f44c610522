import { mkdtemp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import { findQueries, runTriggers, withTemporaryFolder } from "@metier/evals";
import { readSkillFiles, type Skill } from "@metier/skills";
import { refuseBlocked } from "../blocks.ts";
import { evalPlaceOf } from "../cases/files.ts";
import { prepareArm } from "../compare/arm.ts";
import { surroundingsOf } from "../compare/hidden-paths.ts";
import type { VerifyContext } from "../context.ts";
import type { RunningAgent } from "../runner.ts";
import type { Triggers, TriggersOptions } from "../types.ts";
import type { Job } from "./job.ts";

/** Enough to search, load a domain and load its member. The task itself is not the question here. */
export const MAX_STEPS = 3;

/** Gives each of a skill's trigger queries to a fresh agent, and notes which skills it loads. */
export async function tryTriggers(
  { library, env }: VerifyContext,
  job: Job,
  skill: Skill,
  onProgress: TriggersOptions["onProgress"],
): Promise<Triggers> {
  const { view, runner, permissions, repeats, concurrency, signal } = job;
  const { id, path } = skill;
  const file = evalPlaceOf(skill).queries;
  const queries = findQueries(dirname(file), { skill: id });
  if (queries.length === 0)
    throw new MetierError(
      "no-queries",
      `There is no ${file}. Write it as: [{"query": "…", "should_trigger": true}]`,
    );
  if (runner.agent?.reportsLoads === false)
    throw new MetierError(
      "no-loads",
      `${runner.agent.name} prints only its answer, so nothing shows which skills it loads. Set verify.agents.${runner.agent.name}.output, or use cases.`,
    );
  await refuseBlocked(library, skill);
  const model = runner.model();
  onProgress?.(0, queries.length * repeats);
  return withTemporaryFolder(async (parent) => {
    const { skills, names, hidden } = await prepareArm(await surroundingsOf(library, env), view, skill, {
      content: readSkillFiles(skill),
      parent,
    });
    const report = await runTriggers({
      skill: id,
      queries,
      model,
      repeats,
      concurrency,
      maxTokens: job.maxTokens - job.spent,
      signal,
      onProgress,
      async probe(query, metered, stop, spend) {
        const workspace = await mkdtemp(join(parent, "run-"));
        const agent = await runner.start({
          workspace,
          skills,
          tested: { id, names },
          hidden,
          permissions,
          model: metered,
          spend,
          maxSteps: MAX_STEPS,
        });
        return loadsFor(agent, query, id, stop).finally(() => agent.close());
      },
    });
    job.spent += report.tokens;
    const { name: agent, version: agentVersion } = runner.agent ?? {};
    return { id, path, agent, agentVersion, model: model.id, ...report };
  });
}

/** The skills that an agent loads for a query, up to the skill `id`. */
export async function loadsFor(
  agent: RunningAgent,
  query: string,
  id: string,
  signal: AbortSignal,
): Promise<string[]> {
  const loaded: string[] = [];
  for await (const event of agent.send(query, signal)) {
    if (event.type === "skill") loaded.push(event.id);
    if (loaded.includes(id)) break;
    if (
      event.type === "end" &&
      event.reason === "error" &&
      !["step-limit", "output-limit"].includes(event.error.code)
    )
      throw new MetierError(event.error.code, event.error.message);
  }
  return loaded;
}
