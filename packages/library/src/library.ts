import { type Diagnostic, realPathOf, type Skill } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { AgentEdit, AgentWrite, AgentWritePlan } from "./changes/agent-write.ts";
import { type Changes, createChanges } from "./changes/changes.ts";
import type { NewSkill } from "./changes/create.ts";
import type { ChangePlan, ChangeRequest } from "./changes/types.ts";
import { type LibraryOptions, openContext } from "./context.ts";
import type { LibraryView } from "./discovery/view.ts";
import { recordedVerdicts } from "./evidence/folder.ts";
import type { RecordedVerdict } from "./evidence/format.ts";
import type { Folders } from "./folders/folders.ts";
import type { OwnScope, SkillPlace } from "./folders/places.ts";
import type { Gate } from "./gate/gate.ts";
import type { SkillState } from "./history/state.ts";
import { readHistories, trialsIn } from "./history/status.ts";
import { createInstaller, type Installer } from "./install/installer.ts";
import type { InstalledSkill, SourceDescription } from "./install/types.ts";

/** What history knows of the skill at a place. */
export interface SkillRecords {
  /** Its files, status and versions, never in the middle of a change. */
  inspect(skill: SkillPlace): Promise<SkillState>;
  /** Records the files on disk as a new version, unless they equal the latest. Call it when a skill is used. */
  record(skill: SkillPlace): Promise<{ digest: string }>;
  /** The last promoted version that differs from the disk outside `evals/`. Its files leave out `evals/` too. */
  baseline(skill: SkillPlace): Promise<{ version: number; digest: string; files: TreeFile[] } | undefined>;
  /** The digest of the last promoted content other than `content`. It reads no file and takes no lock. */
  baselineDigest(skill: SkillPlace, content: string): Promise<string | undefined>;
  /** Whether a revert put `content` on disk. It reads no file and takes no lock. */
  isRestored(skill: SkillPlace, content: string): Promise<boolean>;
  /** Where the skills that a scope's lock file pins came from. It reads that file alone. */
  sources(scope: OwnScope): Promise<Pick<InstalledSkill, "id" | "source" | "subpath">[]>;
  /** Whether a person accepted the gate's block on what is on disk now. */
  isAccepted(skill: SkillPlace): Promise<boolean>;
  /** The paths of those that are trials. */
  trialsAmong(skills: readonly Skill[]): Promise<Set<string>>;
  /** Adds a verdict to the evidence file of a project's skill, and resolves to that file's path. */
  addVerdict(skill: SkillPlace, verdict: RecordedVerdict): Promise<string>;
  /** The verdicts in a skill's evidence file, the oldest first. `problem` says why the file cannot be believed. */
  recordedVerdicts(
    skill: SkillPlace,
  ): Promise<{ path?: string; verdicts: RecordedVerdict[]; problem?: string }>;
  /** What keeps history from being read, or a change from being made. */
  check(): Promise<Diagnostic[]>;
  /** Returns the key of a skill's history, which stays the same when its project moves. */
  keys(): Promise<(skill: SkillPlace) => string>;
}

/** A user's skills on disk. Every change to them is a plan, which changes nothing until it is applied. */
export interface Library {
  readonly folders: Folders;
  readonly gate: Gate;
  readonly changes: Changes;
  readonly installer: Installer;
  readonly records: SkillRecords;
  /** The skills as they are on disk now. With `folders`, those in these folders of the project too. */
  read(folders?: readonly string[]): Promise<LibraryView>;
  /** Starts a skill from a template, through the gate. It never replaces one. */
  create(name: string, options?: NewSkill): Promise<{ id: string; path: string }>;
  /** Plans a write by an agent, which lands as a trial. `notes` go into its preview. */
  planWrite(
    write: AgentWrite | AgentEdit,
    options?: { notes?: readonly string[]; signal?: AbortSignal },
  ): Promise<AgentWritePlan>;
  /** Plans any edits to places that `records.inspect` has read. */
  planEdits(request: ChangeRequest): Promise<ChangePlan>;
  /** What `installer.fetch` would fetch, fit to show. It contacts nothing. */
  describeSource(source: string): Promise<SourceDescription>;
  /** Where a new skill of this id would be written. */
  writtenPlace(id: string, scope: OwnScope): SkillPlace;
  close(): Promise<void>;
}

/** Opens the library of a working folder. It reads nothing yet, and each part is loaded at its first use. */
export function openLibrary(options: LibraryOptions = {}): Library {
  const context = openContext(options);
  const { cwd, projectRoot, home, storage, warn } = context;
  return {
    folders: { cwd, projectRoot, home },
    gate: { scan: async (...args) => (await import("./gate/scan-paths.ts")).scanPaths(cwd, ...args) },
    changes: createChanges(context),
    installer: createInstaller(context),
    records: {
      inspect: async (skill) => (await import("./history/state.ts")).inspectSkill(context, skill),
      record: async (skill) => (await import("./history/record.ts")).recordOnLoad(context, skill),
      baseline: async (skill) => (await import("./history/baseline.ts")).baselineOf(context, skill),
      baselineDigest: async (...args) =>
        (await import("./history/baseline.ts")).baselineDigestOf(context, ...args),
      sources: async (scope) => (await import("./install/drift.ts")).pinnedSources(context, scope),
      isAccepted: async (skill) =>
        (await import("./history/acceptance.ts")).isAccepted(context, skill, context.trusted),
      trialsAmong: async (skills) => trialsIn(context, skills, await readHistories(context, warn)),
      isRestored: async (...args) => (await import("./history/baseline.ts")).isRestored(context, ...args),
      addVerdict: async (...args) =>
        (await import("./apply/record-verdict.ts")).recordVerdict(context, ...args),
      recordedVerdicts: async (skill) => recordedVerdicts(context, skill),
      check: async () => (await import("./history/check.ts")).checkHistory(context),
      keys: async () => (await storage.readHistory())?.keyOf ?? (({ path }) => realPathOf(path)),
    },
    read: context.read,
    create: async (...args) => (await import("./changes/create.ts")).createSkill(context, ...args),
    planWrite: async (...args) => (await import("./changes/agent-write.ts")).planAgentWrite(context, ...args),
    planEdits: async (request) => (await import("./changes/plan.ts")).planChange(context, request),
    async describeSource(typed) {
      const { kind, location, address, ref, subpath } = (await import("./install/source.ts")).parseSource(
        typed,
        context,
      );
      return { kind, location, ref, subpath, hasCredentials: address !== location };
    },
    writtenPlace: context.writtenPlace,
    close: context.close,
  };
}
