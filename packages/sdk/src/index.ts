export {
  type ApprovalAnswer,
  type ApprovalRequest,
  type Approver,
  defineTool,
  describeError,
  type Image,
  imageFrom,
  type Message,
  MetierError,
  type Model,
  type Preview,
  type SessionStore,
  type Tool,
} from "@metier/core";
export type {
  Arm,
  ArmReport,
  CaseForm,
  CaseReport,
  CriterionForm,
  CriterionReport,
  Grade,
  Recommendation,
  RunRecord,
  RunResult,
} from "@metier/evals";
export type {
  ChangePlan,
  ChangeResult,
  Changes,
  FetchedSource,
  FetchOptions,
  FileChange,
  Gate,
  InstalledSkill,
  Installer,
  InstallPlan,
  PlannedSkill,
  SkillDiff,
  SkillHistory,
  SkillScan,
  SkippedSkill,
  VersionInfo,
} from "@metier/library";
export { findHome } from "@metier/library";
export type { Diagnostic, Finding } from "@metier/skills";
export type {
  Against,
  AgentChoice,
  CaseEdit,
  CaseFile,
  CasesPlan,
  DraftOptions,
  EvalDraft,
  Improvement,
  ImproveOptions,
  ImproveProgress,
  ImproveRound,
  Measurement,
  ReportFormat,
  Shard,
  Trial,
  Triggers,
  Unfinished,
  Verdict,
  Verifier,
  VerifyFailure,
  VerifyOptions,
  VerifyProgress,
} from "@metier/verify";
export type { Audit, AuditedSkill } from "./care/audit.ts";
export type { Care } from "./care/care.ts";
export type { Checkup } from "./care/doctor.ts";
export type { CatalogSummary, Reach } from "./care/reach.ts";
export type { LibraryStats, SkillStats } from "./care/stats.ts";
export type { Switched } from "./care/switch.ts";
export type { UsageSource } from "./care/usage.ts";
export type { Config, ConfigReport } from "./config/config.ts";
export { parseEndpoint } from "./config/endpoint.ts";
export type { Provider } from "./config/providers.ts";
export type { McpServerSettings, ProviderSettings, Settings, SettingsLayer } from "./config/settings.ts";
export type { ProviderPlan } from "./config/setup.ts";
export type { SkillEvent } from "./disclosure/load.ts";
export { SkillTool, type SkillToolOptions } from "./disclosure/standalone.ts";
export type { Mcp } from "./mcp/mcp.ts";
export type { LearnReport, SessionLesson } from "./memory/learn.ts";
export type { Memory, MemoryChange, MemoryFact } from "./memory/memory.ts";
export type { Projection } from "./memory/project.ts";
export type { RuntimeOptions } from "./options.ts";
export { createRuntime, type Runtime } from "./runtime.ts";
export type { Asker, Question } from "./session/ask-tool.ts";
export { mentionedFiles } from "./session/attachments.ts";
export { type SessionCommand, sessionCommand } from "./session/commands.ts";
export type { Overview } from "./session/overview.ts";
export type { Session, SessionEvent, SessionOptions, TurnOptions } from "./session/session.ts";
export type { Sessions } from "./session/sessions.ts";
export { stepsOf } from "./session/steps.ts";
export type { SkillDetails, SkillSummary, Skills } from "./skills/skills.ts";
export { passesCheck } from "./verify/check.ts";
export type { Watcher, WatchTopic } from "./watch/watcher.ts";
