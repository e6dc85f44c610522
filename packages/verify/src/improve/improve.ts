import { describeError, MetierError } from "@metier/core";
import type { ChangePlan, Library } from "@metier/library";
import type { VerifyContext } from "../context.ts";
import type { Improvement, ImproveOptions } from "../improvement.ts";
import { shortHash } from "../verdicts/hashes.ts";
import { startJob } from "../verification/job.ts";
import { targetOf } from "../verification/targets.ts";
import { unlessWithdrawn } from "../verification/withdrawal.ts";
import { advance, type Call } from "./advance.ts";
import { attemptFor, earlierUses } from "./attempt.ts";
import { stopError } from "./bench.ts";
import { type ImproveInputs, readImproveInputs } from "./inputs.ts";
import { resultOf } from "./result.ts";
import { bestDraft } from "./search.ts";

const DEFAULTS = { rounds: 6, maxLoss: 0.05 };
const MOST = { rounds: 50, maxLoss: 0.5 };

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
  const inputs = await readImproveInputs(context, store, job, { skill, aim: options.aim ?? "score" });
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
        const save = (): void => store.putImprovement(attempt.id, subject, attempt);
        await unlessWithdrawn(inputs, job.signal, (signal) =>
          advance(context, { ...call, job: { ...job, signal } }, inputs, attempt, save),
        );
      } catch (error) {
        if (job.signal.aborted) throw stopError("aborted", job);
        const { code, message } = describeError(error);
        if (code !== "token-ceiling") throw error;
        ceiling = message;
      }
    }
    return resultOf(job, inputs, attempt, {
      editor: attempt.editor ?? editor.id,
      maxLoss,
      uses,
      stored,
      ceiling,
    });
  }

  const result = await verdicts.withLock(`improve-${shortHash(subject)}`, work, job.signal);
  if (result.outcome === "unchanged") return result;
  return { ...result, plan: await planLanding(library, inputs, result, options) };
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

async function planLanding(
  library: Library,
  { skill, start, digests }: ImproveInputs,
  { rounds, reasons }: Improvement,
  { accept }: ImproveOptions,
): Promise<ChangePlan> {
  const state = await library.records.inspect(skill);
  if (state.content !== digests.skill)
    throw new MetierError(
      "stale-plan",
      `${skill.id} was edited meanwhile, so nothing was written. Undo that edit, and the same command offers the gain again.`,
    );
  const change = { action: "write", author: "agent", summary: `Improve ${skill.id}` } as const;
  const { files } = bestDraft(start, rounds);
  return library.planEdits({ ...change, notes: reasons.slice(0, 1), accept, edits: [{ state, files }] });
}
