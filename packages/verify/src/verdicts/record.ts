import { type ArmReport, reportOf } from "@metier/evals";
import type { RecordedVerdict, SkillPlace } from "@metier/library";
import type { Against, Verdict } from "../types.ts";
import { withoutWeakerRetries } from "./attempts.ts";

/** A local server names a model by its file: "openai:/home/ada/models/small.gguf". */
const MODEL_FOLDER = /(?<=^|:)(?:[a-z]:|~)?[\\/].*[\\/]/i;

/** A measured verdict in brief, to be committed. `files` is the hash of the skill's files with their executable bits. */
export function recordOf(verdict: Verdict, files: string): RecordedVerdict {
  const { digests, baseline, candidate, gain, against, skipped } = verdict;
  const own = verdict.cases.filter(
    (each) => each.category === undefined && each.baseline.graded && each.candidate.graded,
  );
  const rounded = (value: number): number => Number(value.toFixed(4));
  return {
    id: verdict.verdictId,
    content: digests.skill,
    baseline: digests.baseline,
    cases: digests.suite,
    files,
    family: digests.family,
    ref: against.kind === "ref" ? against.ref : undefined,
    recommendation: verdict.recommendation,
    reasons: verdict.reasons.join(" "),
    createdAt: verdict.createdAt,
    agent: verdict.agent,
    agentVersion: verdict.agentVersion,
    model: verdict.model?.replace(MODEL_FOLDER, ""),
    grader: verdict.grader?.replace(MODEL_FOLDER, ""),
    rule: verdict.rule,
    caseCount: own.length,
    modelWritten: own.filter(({ modelWritten }) => modelWritten).length,
    tuned: verdict.tunedOn?.length,
    repeats: verdict.repeats,
    attempt: verdict.attempt,
    skipped: skipped.map(({ id }) => id).join(", ") || undefined,
    coverageWarning: verdict.coverageWarning || undefined,
    baselineScore: rounded(baseline.score),
    baselinePassRate: rounded(baseline.passRate),
    candidateScore: rounded(candidate.score),
    candidatePassRate: rounded(candidate.passRate),
    gain: rounded(gain.mean),
    gainLow: rounded(gain.low),
    gainHigh: rounded(gain.high),
    p: rounded(gain.p),
  };
}

/** A record as a verdict, which has its scores but no cases or runs. Anyone may have edited it, so no field is trusted. */
export function verdictFrom(record: RecordedVerdict, { id, path }: SkillPlace, against?: Against): Verdict {
  const text = (field: string): string | undefined => {
    const value = record[field];
    return typeof value === "string" ? value : undefined;
  };
  const number = (field: string): number => Number(record[field]) || 0;
  const empty = reportOf([], []);
  const arm = (name: "baseline" | "candidate"): ArmReport => ({
    ...empty[name],
    score: number(`${name}Score`),
    passRate: number(`${name}PassRate`),
  });
  const [model = null, skipped, attempt] = [text("model"), text("skipped"), number("attempt") || 1];
  const [count, modelWritten, tuned] = [number("caseCount"), number("modelWritten"), number("tuned")];
  const origin = `Recorded on ${record.createdAt.slice(0, 10)}${model ? ` for ${model}` : ""}${attempt > 1 ? `, at attempt ${attempt}` : ""}`;
  return {
    ...empty,
    id,
    path,
    verdictId: record.id,
    outcome: "recorded",
    recommendation: record.recommendation,
    reasons: [text("reasons") ?? [], `${origin}. A record is its committer's word.`].flat(),
    coverageWarning: record.coverageWarning === true,
    baseline: arm("baseline"),
    candidate: arm("candidate"),
    gain: { mean: number("gain"), low: number("gainLow"), high: number("gainHigh"), p: number("p") },
    against:
      against ??
      (record.baseline ? { kind: "ref", ref: text("ref") ?? "its last promotion" } : { kind: "absence" }),
    digests: {
      skill: record.content,
      baseline: record.baseline,
      family: text("family") ?? "",
      suite: record.cases,
      files: text("files"),
    },
    agent: text("agent"),
    agentVersion: text("agentVersion"),
    model,
    grader: text("grader") ?? null,
    rule: record.rule === "pass-rate" ? "pass-rate" : "score",
    recordedCases: { count, modelWritten },
    repeats: number("repeats"),
    maxRepeats: number("repeats"),
    attempt,
    earlier: [],
    createdAt: record.createdAt,
    stored: true,
    skipped: skipped ? [{ id: skipped, reason: "It was not run for the recorded verdict." }] : [],
    warnings: [
      modelWritten > 0 && `${modelWritten} of its ${count} cases are model-written.`,
      tuned > 0 && `The skill was tuned on ${tuned} of its cases, so they flatter it.`,
    ].filter((each) => typeof each === "string"),
  };
}

/**
 * Which of the records on one question, the oldest first, answers it. A later attempt replaces an earlier one on the
 * same agent and model, unless it is too weak to, but success on one model does not make up for harm on another.
 */
export function decidingRecord(records: readonly RecordedVerdict[]): RecordedVerdict | undefined {
  const byModel = new Map(
    withoutWeakerRetries(records).map((each) => [JSON.stringify([each.agent, each.model]), each]),
  );
  const latest = records.filter((each) => [...byModel.values()].includes(each));
  return (
    latest.findLast(({ recommendation }) => recommendation === "revert") ??
    latest.findLast(({ skipped }) => skipped) ??
    latest.at(-1)
  );
}
