export type { EvalCase, Suite } from "./cases/case.ts";
export { readEvalFile } from "./cases/document.ts";
export { findQueries, readQueries, type TriggerQuery } from "./cases/queries.ts";
export { casesDigest, readSuite } from "./cases/suite.ts";
export type { CriterionReport } from "./decision/criteria.ts";
export { MIN_CASES } from "./decision/levels.ts";
export { type ArmReport, type CaseReport, type Report, reportOf } from "./decision/report.ts";
export type { Recommendation } from "./decision/rule.ts";
export { type Draft, draftCases } from "./drafting/draft.ts";
export { emptyEvalFile, readForms, writeForms } from "./forms/eval-file.ts";
export type { CaseForm, CriterionForm } from "./forms/form.ts";
export type { Grade, RunCommand } from "./grading/grade.ts";
export { jsonInReply } from "./grading/reply.ts";
export {
  type Agent,
  type Arm,
  type RunId,
  type RunRecord,
  type RunResult,
  type RunSetup,
  runKey,
  withoutEvidence,
} from "./run.ts";
export { type Experiment, runExperiment } from "./running/experiment.ts";
export { metered } from "./running/meter.ts";
export { removeAbandonedFolders, withTemporaryFolder } from "./running/temporary.ts";
export { runTriggers, type TriggerReport } from "./running/triggers.ts";
