import { casesDigest, type EvalCase, type Suite } from "@metier/evals";
import { isRepository, type Library } from "@metier/library";
import { contentDigest, type Finding, readSkillFiles, type Skill } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { baselineDigest, baselineFor } from "../baseline/baseline.ts";
import { unacceptedBlocks } from "../blocks.ts";
import { ownSuite, regressionSuites } from "../cases/files.ts";
import type { SkillContent } from "../compare/arm.ts";
import { familyDigest } from "../family.ts";
import type { RunPermissions } from "../runner.ts";
import type { Against, Verdict } from "../types.ts";
import { AUDIT_ONLY, filesHash, relativesHash, stalenessHash } from "../verdicts/hashes.ts";
import type { Job } from "./job.ts";

const ABSENCE = { baseline: undefined, against: { kind: "absence" } } as const;

/** All that one verification depends on, read once, so that an edit in the middle of it changes nothing. */
export interface Inputs {
  skill: Skill;
  candidate: TreeFile[];
  baseline: SkillContent | undefined;
  against: Against;
  digests: Verdict["digests"];
  /** As `digests`, with run bits. `disk` is the staleness hash. */
  hashes: { skill: string; baseline: string | null; relatives: string; disk: string };
  /** What the gate blocks and nobody has accepted. Such a skill is not run, and its cases are not read. */
  blocks: Finding[];
  /** Those that can run here. */
  cases: EvalCase[];
  skipped: NonNullable<Suite["skipped"]>;
  warnings: string[];
}

/** Gathers a skill's two arms and its cases. What is on disk goes into history, as it would on a load. */
export async function readInputs(library: Library, job: Job, skill: Skill): Promise<Inputs> {
  const { permissions } = job;
  const { projectRoot } = library.folders;
  await library.records.record(skill);
  const { files, problems } = readSkillFiles(skill);
  const blocks = await unacceptedBlocks(library, skill, { files, problems });
  const { baseline, against } = job.audit ? ABSENCE : await baselineFor(library, job, skill, files);
  const suites =
    blocks.length > 0 ? [] : [job.audit?.drafted ?? ownSuite(skill), ...regressionSuites(projectRoot)];
  const all = suites.flatMap(({ cases }) => cases);
  const cases: Inputs["cases"] = [];
  const skipped: Inputs["skipped"] = suites.flatMap((suite) => suite.skipped ?? []);
  for (const evalCase of all) {
    const reason = obstacleTo(evalCase, projectRoot, permissions);
    if (reason) skipped.push({ id: evalCase.id, category: evalCase.category, reason });
    else cases.push(evalCase);
  }
  const digests = {
    skill: contentDigest(files),
    baseline: baseline ? contentDigest(baseline.files) : null,
    family: familyDigest(job.view, skill),
    suite: casesDigest(all),
    files: filesHash(files),
  };
  const hashes = { skill: digests.files, relatives: relativesHash(job.view, skill) };
  const usualBaseline = await baselineDigest(library, job.view, skill, digests.skill);
  const isSideQuestion = job.audit && (usualBaseline !== null || job.audit.drafted);
  return {
    skill,
    candidate: files,
    baseline,
    against,
    digests,
    hashes: {
      ...hashes,
      baseline: baseline ? filesHash(baseline.files) : null,
      disk: isSideQuestion
        ? AUDIT_ONLY
        : stalenessHash({ ...hashes, baseline: usualBaseline, suite: digests.suite }),
    },
    blocks,
    cases,
    skipped,
    warnings: suites.flatMap(({ warnings }) => warnings),
  };
}

function obstacleTo(
  { checks, scripts, workspace }: EvalCase,
  projectRoot: string,
  { shell }: RunPermissions,
): string | undefined {
  if (shell === "none" && (scripts || checks.some((check) => "command" in check)))
    return "It has a command to run, and there is no sandbox here. Install bubblewrap, or pass --unsandboxed.";
  if (workspace === "repo" && !isRepository(projectRoot))
    return "It needs a copy of the repository, and this folder is in none.";
  return undefined;
}
