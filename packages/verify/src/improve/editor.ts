import { clipMiddle, complete, estimateTokens, type Model, type ModelRequest } from "@metier/core";
import { type EvalCase, jsonInReply, type RunRecord } from "@metier/evals";
import * as z from "zod";
import type { ImproveRound, Proposal } from "../improvement.ts";
import { editorPrompt } from "./editor.prompt.ts";
import { type Draft, editableTexts } from "./edits.ts";
import { describeRun, fitting, worstRuns } from "./evidence.ts";

const MAX_CHARACTERS = 160_000;
const MOST = { failed: 10, passed: 4, rejected: 6, edit: 600, why: 500 };

const Reply = z.object({
  edits: z.array(z.object({ path: z.string(), old: z.string(), new: z.string() })),
  why: z.string().catch(""),
});

/** All that an editor is shown. Nothing that is held out may be put here. */
export interface Briefing {
  draft: Draft;
  working: readonly EvalCase[];
  /** Of the working cases, with that draft. */
  runs: readonly RunRecord[];
  rounds: readonly ImproveRound[];
  neighbours: { name: string; description: string }[];
}

/** Asks for one proposal. A reply that holds none gives a proposal without edits. */
export async function askEditor(
  editor: Model,
  briefing: Briefing,
  signal: AbortSignal,
): Promise<{ proposal: Proposal; tokens: number }> {
  await editor.lookUp?.(signal);
  // Two characters for each token of the window leave room for the reply.
  const request = requestFor(briefing, Math.min(MAX_CHARACTERS, (editor.contextWindow ?? Infinity) * 2));
  const { message, usage } = await complete(editor, request, signal);
  const { data = { edits: [], why: "" } } = Reply.safeParse(jsonInReply(message.content, "edits"));
  return {
    proposal: { edits: data.edits, why: data.why.slice(0, MOST.why) },
    tokens: usage
      ? usage.inputTokens + usage.outputTokens
      : estimateTokens({ ...request, messages: [...request.messages, message] }),
  };
}

/** The skill may take up to 60% of `room`, its main file first. Runs get the rest, the worst first. */
function requestFor({ draft, working, runs, rounds, neighbours }: Briefing, room: number): ModelRequest {
  let left = room * 0.6;
  const files: Record<string, string> = {};
  for (const [path, text] of editableTexts(draft)) {
    if (left <= 0) break;
    files[path] = clipMiddle(text, Math.floor(left));
    left -= text.length;
  }
  const rejected = rounds
    .filter(({ outcome }) => outcome !== "kept")
    .slice(-MOST.rejected)
    .map(({ edits, reason }) => ({
      edits: edits.slice(0, 2 * MOST.rejected).map((edit) => ({
        path: edit.path,
        old: clipMiddle(edit.old, MOST.edit),
        new: clipMiddle(edit.new, MOST.edit),
      })),
      reason,
    }));

  const worst = worstRuns(working, runs);
  const shown = (status: "failed" | "passed", beside: unknown[]): object[] => {
    const chosen = worst.filter(({ run }) => run.status === status).slice(0, MOST[status]);
    const described = chosen.map(({ evalCase, run }) => describeRun(evalCase, run));
    return fitting(described, room - JSON.stringify([files, neighbours, rejected, beside]).length);
  };
  const failedRuns = shown("failed", []);
  const passedRuns = shown("passed", failedRuns);
  const content = JSON.stringify(
    { files, ...(neighbours.length > 0 && { neighbours }), failedRuns, passedRuns, rejected },
    null,
    1,
  );
  return { system: editorPrompt(draft.aim), messages: [{ role: "user", content }], tools: [] };
}
