import { MIN_CASES, type Report, type RunResult, reportOf } from "@metier/evals";
import { maskCredentials, type Skill } from "@metier/skills";
import { evalPlaceOf } from "../cases/files.ts";
import { caseKey } from "../cases/split.ts";
import type { Verdict } from "../types.ts";
import { shortHash } from "../verdicts/hashes.ts";
import type { Inputs } from "./inputs.ts";
import { type Job, nextCommand } from "./job.ts";

/** The rule that makes verdicts today. No verdict or run that another made is reused. */
export const RULE = "score";

const BLOCKS_NAMED = 3;

type RunDetails = Pick<Verdict, "verdictId" | "model" | "grader" | "repeats" | "maxRepeats" | "earlier">;

const NO_RUNS = { model: null, grader: null, repeats: 0, maxRepeats: 0, earlier: [] };

/** The verdict on a skill that a ref had and the disk lacks. Nothing is left to run. */
export function removalVerdict(skill: Skill, ref: string): Verdict {
  const reason = `It was at ${ref} and is gone, so it could not be verified. Make sure that this is meant.`;
  const digests = { skill: "", baseline: null, family: "", suite: "" };
  return verdictOf(
    { skill, against: { kind: "ref", ref }, digests, skipped: [], warnings: [] },
    "removed",
    { ...reportOf([], []), recommendation: "review", reasons: [reason] },
    { ...NO_RUNS, verdictId: shortHash(skill.path, ref) },
  );
}

/** The verdict, if it takes no run to reach one. */
export function verdictWithoutRuns(job: Job, inputs: Inputs, verdictId: string): Verdict | undefined {
  const { skill, blocks, hashes, against, cases, skipped } = inputs;
  const settled = (outcome: Verdict["outcome"], ...reasons: string[]): Verdict => {
    const report: Report = {
      ...reportOf([], []),
      recommendation: outcome === "blocked" ? "revert" : "review",
      reasons,
    };
    return verdictOf(inputs, outcome, report, { ...NO_RUNS, verdictId });
  };
  if (blocks.length > 0)
    return settled(
      "blocked",
      `The gate blocks this content, and nobody has accepted it, so it was not run. See: metier skill scan ${skill.path}`,
      ...blocks.slice(0, BLOCKS_NAMED).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    );
  if (against.kind === "ref" && hashes.skill === hashes.baseline)
    return settled(
      "unchanged",
      `Outside evals/, it is the same as at ${against.ref}, so there is nothing to compare.`,
    );
  if (cases.some(({ category }) => category === undefined)) return undefined;
  if (skipped.some(({ category }) => category === undefined))
    return settled("no-cases", "None of its cases can run here.");
  if (skill.scope === "bundled")
    return settled(
      "no-cases",
      "It ships with Metier, without cases. To give it some, copy it into a skills folder of yours.",
    );
  return settled(
    "no-cases",
    `It has no eval cases. Write some in ${evalPlaceOf(skill).cases}, or run: ${nextCommand(job, "draft-evals", skill.id)}`,
  );
}

/** The verdict that a finished experiment supports. */
export function measuredVerdict(
  inputs: Inputs,
  runs: readonly RunResult[],
  job: Job,
  { tuned, ...details }: Omit<RunDetails, "repeats" | "maxRepeats"> & { tuned: ReadonlySet<string> },
): Verdict {
  const { skill, cases, skipped } = inputs;
  const { runner, audit, permissions, repeats: maxRepeats, stopEarly } = job;
  const report = reportOf(reportedCases(cases, skipped), runs, stopEarly ? { maxRounds: maxRepeats } : {});
  const tooFewCases = cases.filter(({ category }) => category === undefined).length < MIN_CASES;
  if (tooFewCases && !audit?.drafted && skill.scope !== "bundled")
    report.reasons.push(
      `To have more cases drafted for your review: ${nextCommand(job, "draft-evals", skill.id)}`,
    );
  const mayImprove = !tooFewCases && !audit?.drafted && skill.scope !== "bundled";
  if (mayImprove && report.recommendation === "review" && report.candidate.score < 1)
    report.reasons.push(
      `To have its failures turned into edits: ${nextCommand(job, "improve", skill.id)}${report.coverageWarning ? " --triggers" : ""}`,
    );
  const tunedOn = cases.filter((each) => tuned.has(caseKey(each))).map(({ id }) => id);
  const repeats = runs.reduce((last, { repeat }) => Math.max(last, repeat), 0);
  const verdict = verdictOf(inputs, "measured", report, { ...details, repeats, maxRepeats });
  const errors = runs.filter(({ status }) => status === "error");
  const drafted = cases.filter(({ modelWritten }) => modelWritten).length;
  const cautions = [
    errors[0] &&
      `${errors.length} of ${runs.length} runs erred, and count for neither arm: ${errors[0].problem}`,
    drafted > 0 &&
      `${drafted} of ${cases.length} cases are model-written. They are only as good as your review of them.`,
    tunedOn.length > 0 &&
      `The skill was tuned on ${tunedOn.length} of these ${cases.length} cases, so they flatter it: ${tunedOn.join(", ")}.`,
    runner.agent?.reportsLoads === false &&
      `${runner.agent.name} does not say what it loads or spends, so the skill is taken as loaded, and tokens are estimated.`,
    permissions.shell === "none" && "There is no sandbox here, so the agent had no shell.",
    permissions.shell === "unsandboxed" &&
      "Commands ran without a sandbox, so a run could have read the eval files.",
    details.earlier.length > 0 &&
      `This is attempt ${verdict.attempt} at the same question, after: ${details.earlier.join(", ")}. Retries inflate luck.`,
  ];
  const unanswered = report.cases
    .filter(({ baseline, candidate }) =>
      [baseline, candidate].some((arm) => arm.runs.length > 0 && arm.graded === 0),
    )
    .map(({ id }) => ({ id, reason: "Every run of one arm erred. Try again with --force." }));
  return {
    ...verdict,
    ...(runner.agent && { agent: runner.agent.name, agentVersion: runner.agent.version }),
    ...(audit?.drafted && { draftedIn: audit.drafted.path }),
    ...(tooFewCases && { tooFewCases }),
    ...(tunedOn.length > 0 && { tunedOn }),
    skipped: [...verdict.skipped, ...unanswered],
    warnings: [...verdict.warnings, ...cautions.filter((each) => typeof each === "string")],
  };
}

/** Cases as a report has them. A regression case that could not run stays, and stands in the way of a promotion. */
export function reportedCases(
  cases: Inputs["cases"],
  skipped: Inputs["skipped"],
): Parameters<typeof reportOf>[0] {
  const unrun = skipped.flatMap(({ id, category }) =>
    category === undefined ? [] : { id, category, prompt: "", modelWritten: false },
  );
  return [...cases.map((each) => ({ ...each, prompt: maskCredentials(each.prompt) })), ...unrun];
}

function verdictOf(
  inputs: Pick<Inputs, "skill" | "against" | "digests" | "skipped" | "warnings">,
  outcome: Verdict["outcome"],
  report: Report,
  details: RunDetails,
): Verdict {
  const { skill, against, digests, skipped, warnings } = inputs;
  return {
    id: skill.id,
    path: skill.path,
    outcome,
    ...report,
    against,
    digests,
    ...details,
    rule: RULE,
    attempt: details.earlier.length + 1,
    createdAt: new Date().toISOString(),
    stored: false,
    skipped: skipped.map(({ id, reason }) => ({ id, reason })),
    warnings,
  };
}
