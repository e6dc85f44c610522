import { MetierError, type Model, messageOf } from "@metier/core";
import { contentDigest } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import type { Attempt, ImproveProgress } from "../improvement.ts";
import type { Job } from "../verification/job.ts";
import { openBench, RESUMES, stopError } from "./bench.ts";
import { askEditor } from "./editor.ts";
import { newBlock } from "./gate.ts";
import type { ImproveInputs } from "./inputs.ts";
import { judge } from "./judge.ts";
import { bestDraft, type Search, searchEdits } from "./search.ts";

/** One call's options, checked. */
export interface Call {
  job: Job;
  editor: Model;
  maxRounds: number;
  maxLoss: number;
  emit(event: ImproveProgress): void;
}

/** Takes an attempt from wherever it stands to its end: the search, and then the one held-out comparison. */
export async function advance(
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
      const briefing = { draft, working, runs, rounds, neighbours };
      const { proposal, tokens } = await askEditor(editor, briefing, job.signal).catch(editorFailed);
      attempt.editor = editor.id;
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

function editorFailed(cause: unknown): never {
  throw new MetierError("editor-failed", `The editor failed. ${messageOf(cause)}\n${RESUMES}`, { cause });
}
