export type { ChangeResult } from "./apply/apply.ts";
export type { AgentWrite, AgentWritePlan } from "./changes/agent-write.ts";
export type { Changes } from "./changes/changes.ts";
export type { NewSkill } from "./changes/create.ts";
export type { SkillDiff, SkillHistory, VersionInfo } from "./changes/timeline.ts";
export type { ChangePlan, PlannedSkill } from "./changes/types.ts";
export type { LibraryOptions } from "./context.ts";
export { catalogBudget, isDisabled } from "./discovery/settings.ts";
export { skillFolders, skillsByRealFile } from "./discovery/skill-folders.ts";
export { requireSkill, unknownSkill } from "./discovery/unknown-skill.ts";
export { type LibraryView, viewOf } from "./discovery/view.ts";
export type { RecordedVerdict } from "./evidence/format.ts";
export {
  databaseFile,
  type Environment,
  type Folders,
  findHome,
  findProject,
  foldersUp,
  isRepository,
  projectKey,
  withHome,
} from "./folders/folders.ts";
export { folderIdOf, isSameFolder } from "./folders/identity.ts";
export { locationOf, realPath, type SkillPlace } from "./folders/places.ts";
export type { Gate, SkillScan } from "./gate/gate.ts";
export { scanFiles } from "./gate/scan.ts";
export { writeCommitFiles } from "./git/commit-files.ts";
export { runGit, withoutRepository } from "./git/git.ts";
export { gitFolders, originOf } from "./git/repository.ts";
export type { FileChange } from "./history/diff.ts";
export type { SkillState } from "./history/state.ts";
export type { Installer } from "./install/installer.ts";
export type {
  FetchedSource,
  FetchOptions,
  InstalledSkill,
  InstallPlan,
  SkippedSkill,
} from "./install/types.ts";
export { type Library, openLibrary } from "./library.ts";
export { findingLine } from "./printable.ts";
export type { Warn } from "./warn.ts";
