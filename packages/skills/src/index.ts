export { buildCatalog, type Catalog } from "./catalog/catalog.ts";
export { catalogLine } from "./catalog/line.ts";
export { findSkills } from "./discovery/find.ts";
export type { Discovery } from "./discovery/identify.ts";
export { SkillLoader, type StampedDiscovery } from "./discovery/loader.ts";
export { missingFiles } from "./discovery/missing-files.ts";
export { SkillRegistry } from "./discovery/registry.ts";
export { skillRoots } from "./discovery/roots.ts";
export type { MetadataCache } from "./discovery/survey.ts";
export { isByproduct } from "./files/byproducts.ts";
export { contentDigest, skillDigest } from "./files/digest.ts";
export { isEval } from "./files/is-eval.ts";
export { readSkillFiles, type SkillFiles, stampSkillFiles } from "./files/read.ts";
export type { Finding, GateFile, GateRule, RuleMatch, ScanOptions, ScanReport } from "./finding.ts";
export { parseSkillFile, readSkillFile, type SkillFile } from "./format/skill-file.ts";
export { slugOf } from "./format/slug.ts";
export { formatSkillFile } from "./format/write.ts";
export { type ScanInput, scanSkill } from "./gate/scan.ts";
export { isPlaceholder, maskSecrets } from "./gate/secrets.ts";
export { termsOf } from "./ledger/describe.ts";
export type { Fact } from "./ledger/fact.ts";
export { foldLedger, growingLedger, type Ledger } from "./ledger/fold.ts";
export {
  LEARNED_PREFIX,
  LEDGER_PATH,
  learnedSkillId,
  statesFact,
  topicSlug,
} from "./ledger/learned-skill.ts";
export { whyUnreadable } from "./ledger/parse.ts";
export {
  type ProjectionPlan,
  type ProjectionPorts,
  type ProjectionStep,
  planProjection,
} from "./ledger/projection.ts";
export { formatRow, type LedgerOp, type LedgerRow, wordingHash } from "./ledger/row.ts";
export { evalDigests, keepUsersEvals } from "./lifecycle/evals.ts";
export {
  baselineVersion,
  creatorOf,
  knownStatus,
  rejectedContent,
  revertTarget,
  statusOnDisk,
} from "./lifecycle/status.ts";
export {
  type Author,
  type ChangeAction,
  isSkillVersion,
  type LockEntry,
  type SkillStatus,
  type SkillVersion,
  type VerdictMark,
  type VersionDetails,
  type VersionSummary,
} from "./lifecycle/version.ts";
export { maskCredentials, maskData } from "./masking/mask.ts";
export { missingNeeds, type Need } from "./needs/needs.ts";
export { isWithin, realPathOf } from "./paths.ts";
export { type PluginReference, pluginReferences, pluginRootOf } from "./render/plugin-root.ts";
export { type RenderedSkill, renderSkill } from "./render/render.ts";
export { listResources } from "./render/resources.ts";
export { memorySearchIndex } from "./search/memory-index.ts";
export { sharedTerms } from "./search/query.ts";
export { type SearchResult, searchSkills } from "./search/search.ts";
export type {
  FieldScores,
  Indexing,
  IndexProgress,
  SearchDocument,
  SearchIndex,
} from "./search/search-index.ts";
export type { Diagnostic, Scope, Skill, SkillPlugin, SkillRoot } from "./skill.ts";
export { validateSkill } from "./validate/validate.ts";
