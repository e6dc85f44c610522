import { describeError, MetierError, type Model, messageOf } from "@metier/core";
import type { ChangePlan, Library } from "@metier/library";
import { contentDigest } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import type { Attempt, Improvement, ImproveOptions, ImproveProgress } from "../improvement.ts";
import { shortHash } from "../verdicts/hashes.ts";
import { type Job, startJob } from "../verification/job.ts";
import { targetOf } from "../verification/targets.ts";
import { attemptFor, earlierUses } from "./attempt.ts";
import { openBench, RESUMES, stopError } from "./bench.ts";
import { askEditor } from "./editor.ts";
import type { Draft } from "./edits.ts";
import { newBlock } from "./gate.ts";
import { type ImproveInputs, readImproveInputs } from "./inputs.ts";
import { judge } from "./judge.ts";
import { resultOf } from "./result.ts";
import { bestDraft, type Search, searchEdits } from "./search.ts";

const DEFAULTS = { rounds: 6, maxLoss: 0.05 };
const MOST = { rounds: 50, maxLoss: 0.5 };

/** One call's options, checked. */
interface Call {
  job: Job;
  editor: Model;
  maxRounds: number;
  maxLoss: number;
  emit(event: ImproveProgress): void;
}

/** Searches for edits to a skill, and plans to land those that hold up on its held-out cases. It changes no skill. */
export async function improveSkill(
  context: VerifyContext,
  id: string,
  options: ImproveOptions,
): Promise<Improvement> {
  const { library, verdicts } = context;
  const call = await startCall(context, options);
  const { job, editor, maxRounds, maxLoss } = call;
  const skill = targetOf(job.view, id);
  const store = await verdicts.open();
  const inputs = await readImproveInputs(library, store, job, { skill, aim: options.aim ?? "score" });
  // Reading the inputs has put the skill into history, which gives it its key.
  const subject = (await library.records.keys())(skill);

  async function work(): Promise<Improvement> {
    const earlier = store.improvements(subject);
    const attempt = attemptFor(earlier, job, inputs, { subject, maxLoss });
    const uses = earlierUses(earlier, attempt);
    const stored = attempt.finished === true;
    let ceiling: string | undefined;
    if (!stored) {
      const { start, working, heldOut } = inputs;
      const counts = {
        working: working.length,
        heldOut: heldOut.length,
        uses,
        maxRounds,
        maxTokens: job.maxTokens,
      };
      call.emit({ type: "start", id: skill.id, aim: start.aim, ...counts, resumed: [...attempt.rounds] });
      try {
        await advance(context, call, inputs, attempt, () =>
          store.putImprovement(attempt.id, subject, attempt),
        );
      } catch (error) {
        if (job.signal.aborted) throw stopError("aborted", job);
        const { code, message } = describeError(error);
        if (code !== "token-ceiling") throw error;
        ceiling = message;
      }
    }
    return resultOf(job, inputs, attempt, { editor: editor.id, maxLoss, uses, stored, ceiling });
  }

  const result = await verdicts.withLock(`improve-${shortHash(subject)}`, work, job.signal);
  if (result.outcome === "unchanged") return result;
  const best = bestDraft(inputs.start, result.rounds);
  return {
    ...result,
    plan: await planLanding(library, inputs, best, {
      notes: result.reasons.slice(0, 1),
      accept: options.accept,
    }),
  };
}

async function startCall(context: VerifyContext, { onProgress, ...options }: ImproveOptions): Promise<Call> {
  const { rounds = DEFAULTS.rounds, maxLoss = DEFAULTS.maxLoss, editorModel } = options;
  if (!Number.isInteger(rounds) || rounds < 1 || rounds > MOST.rounds)
    throw new MetierError("bad-option", `rounds must be a whole number from 1 to ${MOST.rounds}.`);
  if (!(maxLoss > 0 && maxLoss <= MOST.maxLoss))
    throw new MetierError(
      "bad-option",
      `The loss to rule out must be above 0, and at most ${MOST.maxLoss * 100} points.`,
    );
  const job = await startJob(context, options);
  const editor = job.runner.model(editorModel);
  return { job, editor, maxRounds: rounds, maxLoss, emit: (event) => onProgress?.(event) };
}

/** Takes an attempt from wherever it stands to its end: the search, and then the one held-out comparison. */
async function advance(
  context: VerifyContext,
  { job, editor, maxRounds, maxLoss, emit }: Call,
  inputs: ImproveInputs,
  attempt: Attempt,
  save: () => void,
): Promise<void> {
  const { start, working } = inputs;
  const neighbours = inputs.neighbours.map(({ id, description }) => ({ name: id, description }));
  const bench = await openBench(context, job, inputs, {
    attemptId: attempt.id,
    onRun(progress) {
      attempt.tokens += progress.tokens;
      save();
      emit({ ...progress, tokens: attempt.tokens });
    },
  });
  const search: Search = {
    ...{ start, working, maxRounds, maxLoss },
    measure: bench.working,
    gate: (draft) => newBlock(start, draft),
    async propose({ draft, runs, score }, rounds) {
      if (job.spent >= job.maxTokens) throw stopError("token-ceiling", job);
      emit({ type: "editing", round: rounds.length + 1, score, tokens: attempt.tokens });
      const { proposal, tokens } = await askEditor(
        editor,
        { draft, working, runs, rounds, neighbours },
        job.signal,
      ).catch((cause) => {
        throw new MetierError("editor-failed", `The editor failed. ${messageOf(cause)}\n${RESUMES}`, {
          cause,
        });
      });
      job.spent += tokens;
      attempt.tokens += tokens;
      attempt.editorTokens += tokens;
      return proposal;
    },
    canAfford({ runs }) {
      const perRun = runs.reduce((sum, run) => sum + run.tokens + run.graderTokens, 0) / runs.length;
      const perProposal = attempt.editorTokens / attempt.rounds.length;
      return job.spent + perProposal + perRun * (bench.runs.round + bench.runs.heldOut) <= job.maxTokens;
    },
    save(ended) {
      save();
      if (ended) emit({ type: "round", result: ended, tokens: attempt.tokens });
    },
  };
  await searchEdits(search, attempt);

  const best = bestDraft(start, attempt.rounds);
  if (best !== start) {
    attempt.usedHeldOut = true;
    save();
    attempt.report = await bench.heldOut(best);
    if (judge(start.aim, attempt.report, maxLoss).holds) attempt.offered = contentDigest(best.files);
  }
  attempt.finished = true;
  save();
}

async function planLanding(
  library: Library,
  { skill, digests }: ImproveInputs,
  { files }: Draft,
  proposal: { notes: string[]; accept?: readonly string[] },
): Promise<ChangePlan> {
  const state = await library.records.inspect(skill);
  if (state.content !== digests.skill)
    throw new MetierError(
      "stale-plan",
      `${skill.id} was edited meanwhile, so nothing was written. Undo that edit, and the same command offers the gain again.`,
    );
  const change = { action: "write", author: "agent", summary: `Improve ${skill.id}` } as const;
  return library.planEdits({ ...change, ...proposal, edits: [{ state, files }] });
}
