import { basename } from "node:path";
import { MetierError } from "@metier/core";
import type { EvalCase } from "@metier/evals";
import { readSkillFile, type Skill } from "@metier/skills";
import { refuseBlocked } from "../blocks.ts";
import { auditDrafts } from "../cases/audit-drafts.ts";
import { caseKey, MIN_TO_SPLIT, type Split, splitCases } from "../cases/split.ts";
import type { VerifyContext } from "../context.ts";
import type { ImproveAim } from "../improvement.ts";
import type { Verdicts } from "../verdicts/storage.ts";
import { tunedCases } from "../verdicts/tuned.ts";
import { type Inputs, readInputs } from "../verification/inputs.ts";
import { type Job, nextCommand } from "../verification/job.ts";
import type { Draft } from "./edits.ts";
import { neighboursOf, triggerCases } from "./triggers.ts";

/** All that one improvement depends on, read once. */
export interface ImproveInputs
  extends Split,
    Pick<Inputs, "skill" | "hashes" | "digests" | "skipped" | "warnings"> {
  start: Draft;
  regression: EvalCase[];
  /** For `triggers`: the skills that it is most easily taken for. */
  neighbours: Skill[];
}

/** Reads a skill and splits its cases. Throws, before anything is spent, if it cannot be improved. */
export async function readImproveInputs(
  context: VerifyContext,
  store: Verdicts,
  job: Job,
  { skill, aim }: { skill: Skill; aim: ImproveAim },
): Promise<ImproveInputs> {
  const { library } = context;
  const owner = skill.scope === "bundled" ? "Metier" : skill.plugin && `the plugin ${skill.plugin.name}`;
  if (owner)
    throw new MetierError(
      "read-only",
      `${skill.id} ships with ${owner}. Copy it into a skills folder of yours first.`,
    );
  await refuseBlocked(library, skill);
  const heldBack = job.view.registry.leftOut.get(skill);
  if (heldBack) throw new MetierError(heldBack.code, heldBack.message);
  const obstacle = aim === "triggers" && obstacleToTriggers(job, skill);
  if (obstacle) throw new MetierError("no-triggers", obstacle);

  const inputs = await readInputs(library, job, skill);
  const neighbours = aim === "triggers" ? await neighboursOf(job.view, skill) : [];
  const own =
    aim === "triggers"
      ? triggerCases(skill, neighbours)
      : inputs.cases.filter(({ category }) => category === undefined);
  const tuned = await tunedCases(library, store, skill);
  const split = splitCases(own, tuned);
  if (!split) throw tooFewCases(job, inputs, own, tuned, (await auditDrafts(context, skill))?.cases.length);
  return {
    ...inputs,
    ...split,
    start: { files: inputs.candidate, main: basename(skill.path), aim },
    regression: inputs.cases.filter(({ category }) => category !== undefined),
    neighbours,
  };
}

function obstacleToTriggers({ runner }: Job, { id, path, modelInvocable }: Skill): string | undefined {
  if (!modelInvocable) return `Only a user can load ${id}, so its description triggers nothing.`;
  if (runner.agent?.reportsLoads === false) return `${runner.agent.name} does not say which skills it loads.`;
  return readSkillFile(path).frontmatter.description
    ? undefined
    : `Give ${id} a description in its frontmatter first.`;
}

function tooFewCases(
  job: Job,
  { skill, skipped }: Inputs,
  cases: readonly EvalCase[],
  tuned: ReadonlySet<string>,
  drafted = 0,
): MetierError {
  const keys = [...new Set(cases.map(caseKey))];
  const used = keys.filter((key) => tuned.has(key)).length;
  const message = [
    `It takes ${MIN_TO_SPLIT} different cases to hold some out, and ${skill.id} has ${keys.length}${used > 0 ? `, of which it was tuned on ${used}` : ""}.`,
    skipped[0] && `${skipped.length} more cannot run. ${skipped[0].reason}`,
    drafted > 0
      ? `The audit has drafted ${drafted}. To review and save them:`
      : "To have more drafted for your review:",
    nextCommand(job, "draft-evals", skill.id),
  ];
  return new MetierError("too-few-cases", message.filter(Boolean).join(" "));
}
