import { MetierError, messageOf } from "@metier/core";
import type { RunRecord } from "@metier/evals";
import type { Skill, VerdictMark } from "@metier/skills";
import { memoryVerdicts } from "@metier/store";
import { measureAgainstAbsence } from "./audit/measure.ts";
import { draftEvals } from "./cases/draft.ts";
import { caseFileOf, planCases } from "./cases/edit.ts";
import { ownSuite } from "./cases/files.ts";
import type { VerifierOptions, VerifyContext } from "./context.ts";
import type { Improvement, ImproveOptions } from "./improvement.ts";
import type { AgentChoice } from "./runner.ts";
import type {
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
} from "./types.ts";
import { findVerdict, latestVerdicts, recordVerdict, verdictsOf } from "./verdicts/marks.ts";
import { readTranscripts } from "./verdicts/read.ts";
import type { VerdictStorage, Verdicts } from "./verdicts/storage.ts";
import { unfinishedOf } from "./verdicts/unfinished.ts";
import { across } from "./verification/across.ts";
import { startJob } from "./verification/job.ts";
import { targetOf, trialsOf } from "./verification/targets.ts";
import { tryTriggers } from "./verification/triggers.ts";
import { failureOf, verifyAll, verifyWithProgress } from "./verification/verify-all.ts";

/** Measures whether skills help. It recommends, and changes no skill. */
export interface Verifier {
  /** Rejects with `broken-evals`, `too-many-errors`, `token-ceiling`, `withdrawn` or `interrupted` when there is no verdict. */
  verify(id: string, options?: VerifyOptions): Promise<Verdict>;
  /** Every trial or, with `base`, every skill changed since that ref. One failure does not stop the rest. */
  verifyAll(options?: VerifyOptions): Promise<{ results: (Verdict | VerifyFailure)[] }>;
  /** Tries the trigger queries in `evals/`: does the model load the skill when it should, and only then? */
  triggers(id: string, options?: TriggersOptions): Promise<Triggers>;
  /** `verify`, or with no `id` `verifyAll`, on each of several agents or models, within one ceiling of tokens. */
  verifyAcross(
    choices: readonly AgentChoice[],
    options?: VerifyOptions & { id?: string },
  ): Promise<{ results: (Verdict | VerifyFailure)[] }>;
  /** `triggers` on each of several agents or models, within one ceiling of tokens. */
  triggersAcross(
    choices: readonly AgentChoice[],
    options: TriggersOptions & { id: string },
  ): Promise<{ results: (Triggers | VerifyFailure)[] }>;
  /** Verifies each skill against its absence, promoted ones too, in this order. It drafts cases where there are none. */
  measure(ids: readonly string[], options?: MeasureOptions): Promise<Measurement>;
  /**
   * Searches for edits that hold up on held-out cases, and plans them as a trial. Rejects with `too-few-cases`, or with
   * `too-many-errors`, `editor-failed` or `interrupted`, after which the same call goes on.
   */
  improve(id: string, options?: ImproveOptions): Promise<Improvement>;
  /** Has the model propose cases, about 10 by default, for a person to review. An audit's drafts are offered first. */
  draft(id: string, options?: DraftOptions): Promise<EvalDraft>;
  /** The trials that wait for a decision. */
  inbox(): Promise<Trial[]>;
  /** How many cases of its own any skill has, or what is wrong with its eval file. */
  cases(id: string): Promise<Pick<Trial, "cases" | "problem">>;
  /** A skill's own cases as forms, whichever tool's shape its eval file has. */
  caseFile(id: string): Promise<CaseFile>;
  /** Plans to save edited forms. Whatever else the file holds stays as it is. */
  planCases(id: string, edit: CaseEdit): Promise<CasesPlan>;
  /** The verifications of a skill, as it is now, that have runs to go on from. */
  unfinished(id: string): Promise<Unfinished[]>;
  /** Adds a verdict that still holds to the skill's file in `.metier/evidence`, and resolves to that file. */
  record(id: string, verdictId: string): Promise<string>;
  /** A skill's stored verdicts, the latest first, after a recorded one if that alone holds. */
  verdicts(id: string): Promise<VerdictMark[]>;
  /** One stored verdict in full. */
  verdict(verdictId: string): Promise<Verdict>;
  /** Both arms' finished runs of one case, with answers, files and transcripts: by repeat, the baseline first. */
  transcripts(verdictId: string, caseId: string): Promise<RunRecord[]>;
  /** Results as a document to share, with credentials masked. */
  report(results: readonly (Verdict | VerifyFailure)[], format: ReportFormat): Promise<string>;
}

/** A verifier of a library's skills, on one agent. */
export function createVerifier(parts: VerifierOptions): Verifier {
  const { library, runner, verdicts = inMemory(), env = process.env, settings = () => ({}) } = parts;
  const { runnerFor = refuseChoice, drafterFor = async () => ({ model: runner.model() }) } = parts;
  const context: VerifyContext = { ...parts, runnerFor, drafterFor, verdicts, env, settings };
  const skillOf = async (id: string): Promise<Skill> => targetOf(await library.read(), id);
  return {
    async verify(id, options = {}) {
      const job = await startJob(context, options);
      return verifyWithProgress(context, job, targetOf(job.view, id));
    },
    verifyAll: async (options = {}) => ({
      results: await verifyAll(context, await startJob(context, options)),
    }),
    async triggers(id, { onProgress, ...options } = {}) {
      const job = await startJob(context, options);
      return tryTriggers(context, job, targetOf(job.view, id), onProgress);
    },
    verifyAcross: async (choices, { id, ...options } = {}) => ({
      results: await across<Verdict>(context, choices, options, async (job) => {
        if (id === undefined) return verifyAll(context, job);
        const skill = targetOf(job.view, id);
        return [await verifyWithProgress(context, job, skill).catch((error) => failureOf(skill, error))];
      }),
    }),
    triggersAcross: async (choices, { id, onProgress, ...options }) => ({
      results: await across<Triggers>(context, choices, options, async (job) => {
        const skill = targetOf(job.view, id);
        return [await tryTriggers(context, job, skill, onProgress).catch((error) => failureOf(skill, error))];
      }),
    }),
    async measure(ids, { onDraft, ...options } = {}) {
      const job = await startJob(context, options);
      return measureAgainstAbsence(
        context,
        job,
        ids.map((id) => targetOf(job.view, id)),
        onDraft,
      );
    },
    improve: async (id, options = {}) =>
      (await import("./improve/improve.ts")).improveSkill(context, id, options),
    draft: async (id, options = {}) => draftEvals(context, await skillOf(id), options),
    async inbox() {
      const trials = await trialsOf(library, await library.read());
      const latest = await latestVerdicts(context, trials);
      return trials.map((skill) => {
        const { id, path, description } = skill;
        return { id, path, description, ...casesOf(skill), verdict: latest.get(path) };
      });
    },
    cases: async (id) => casesOf(await skillOf(id)),
    caseFile: async (id) => caseFileOf(await skillOf(id)),
    planCases: async (id, edit) => planCases(library, await skillOf(id), edit),
    unfinished: async (id) => unfinishedOf(context, await skillOf(id)),
    record: async (id, verdictId) => recordVerdict(context, await skillOf(id), verdictId),
    verdicts: async (id) => verdictsOf(context, await skillOf(id)),
    async verdict(verdictId) {
      const verdict = await findVerdict(context, verdictId);
      if (!verdict) throw new MetierError("unknown-verdict", `There is no verdict ${verdictId}.`);
      return { ...verdict, stored: true };
    },
    transcripts: async (verdictId, caseId) => readTranscripts(await verdicts.existing(), verdictId, caseId),
    async report(results, format) {
      const { reportOn } = await import("./report/report.ts");
      return reportOn(results, format, library.folders, await verdicts.existing());
    },
  };
}

function refuseChoice(): never {
  throw new MetierError("bad-option", "This verifier has one agent and one model. Give it `runnerFor`.");
}

function inMemory(): VerdictStorage {
  const store: Verdicts = memoryVerdicts();
  return { open: async () => store, existing: async () => store, withLock: (_, work) => work() };
}

function casesOf(skill: Skill): Pick<Trial, "cases" | "problem"> {
  try {
    return { cases: ownSuite(skill).cases.length };
  } catch (error) {
    return { cases: 0, problem: messageOf(error) };
  }
}
