import type { Model } from "@metier/core";
import {
  type Arm,
  type EvalCase,
  type Experiment,
  type RunRecord,
  type RunResult,
  runExperiment,
  withTemporaryFolder,
} from "@metier/evals";
import type { Environment, Folders, LibraryView } from "@metier/library";
import type { Skill } from "@metier/skills";
import type { AgentRunner, RunPermissions } from "../runner.ts";
import { caseAgent } from "./agent.ts";
import { prepareArm, type SkillContent } from "./arm.ts";
import type { Surroundings } from "./hidden-paths.ts";
import { copyRepository } from "./repository.ts";

/** Two contents of one skill, the cases to try them on, and the agent that does. */
export interface Comparison {
  folders: Folders;
  /** For git; the process's by default. */
  env?: Environment;
  /** What the lock files pin. A local source of the skill is hidden from the runs. */
  installed?: Surroundings["installed"];
  /** The library that holds the skill. The rest of it is present in both arms. */
  view: LibraryView;
  skill: Skill;
  /** Undefined for a library without the skill. */
  baseline: SkillContent | undefined;
  candidate: SkillContent;
  cases: readonly EvalCase[];
  runner: AgentRunner;
  /** By default, what the runner allows unasked. */
  permissions?: RunPermissions;
  /** The runner's model by default. */
  model?: Model;
  grader?: Model;
  repeats?: number;
  /** Runs in rounds, at most `repeats`, until the answer is settled. */
  stopEarly?: boolean;
  /** Runs this arm alone. */
  only?: Arm;
  concurrency?: number;
  maxTokens?: number;
  /** Runs that need not be made again. */
  earlier?: readonly RunResult[];
  onRun?(run: RunRecord): void;
  signal?: AbortSignal;
}

/** Runs each case with each content in the skill's place. It changes nothing on disk, and stores nothing. */
export async function compareContents(comparison: Comparison): Promise<Experiment> {
  const { folders, env = process.env, view, skill, baseline, candidate, runner, ...options } = comparison;
  const { model = runner.model(), permissions = await runner.permissions({}) } = options;
  const surroundings = { ...folders, env, installed: comparison.installed ?? [] };
  return withTemporaryFolder(async (parent) => {
    const arms = {
      baseline: await prepareArm(surroundings, view, skill, { content: baseline, parent }),
      candidate: await prepareArm(surroundings, view, skill, { content: candidate, parent }),
    };
    return runExperiment({
      ...options,
      model,
      folder: parent,
      baselineHasSkill: baseline !== undefined,
      async start({ arm: side, evalCase, workspace, model: metered, spend }) {
        const arm = arms[side];
        const { skills, id, names, hidden, withheld } = arm;
        if (evalCase.workspace === "repo") await copyRepository(surroundings, workspace, withheld);
        const agent = await runner.start({
          workspace,
          skills,
          tested: { id, names },
          hidden,
          permissions,
          model: metered,
          spend,
        });
        return caseAgent(agent, evalCase, skill.id, arm);
      },
    });
  });
}
