export { measuredVerdicts } from "./audit/verdicts.ts";
export { evalPlaceOf } from "./cases/files.ts";
export type { SkillContent } from "./compare/arm.ts";
export { type Comparison, compareContents } from "./compare/compare.ts";
export type { VerifierOptions } from "./context.ts";
export { verdictForAgent } from "./improve/for-agent.ts";
export type { Improvement, ImproveOptions, ImproveProgress, ImproveRound } from "./improvement.ts";
export type { AgentChoice, AgentRun, AgentRunner, RunningAgent, RunPermissions } from "./runner.ts";
export { inShard, type Shard } from "./shard.ts";
export type {
  Against,
  CaseEdit,
  CaseFile,
  CasesPlan,
  DraftOptions,
  EvalDraft,
  Measurement,
  MeasureOptions,
  ReportFormat,
  Trial,
  Triggers,
  TriggersOptions,
  Unfinished,
  Verdict,
  VerifyFailure,
  VerifyOptions,
  VerifyProgress,
} from "./types.ts";
export { latestRecord, latestVerdicts } from "./verdicts/marks.ts";
export type { VerdictStorage } from "./verdicts/storage.ts";
export { createVerifier, type Verifier } from "./verifier.ts";
