import { describeError, type Improvement, type ImproveOptions, type Runtime } from "@metier/sdk";
import { interruption } from "../command.ts";
import { ask, isPersonPresent } from "../terminal/consent.ts";
import { noteColor, printAside, printJson, printNote, report } from "../terminal/output.ts";
import { renderPreview } from "../terminal/preview.ts";
import { saveDrafts } from "../verify/draft.ts";
import { improveProgress } from "./progress.ts";
import { renderImprovement } from "./render.ts";

type ImproveFlags = Omit<ImproveOptions, "onProgress" | "signal"> & { json?: true; yes?: true };

/** Improves one skill, shows the evidence and the diff, and lands a gain if the user agrees. */
export async function improve(runtime: Runtime, id: string, flags: ImproveFlags): Promise<void> {
  const signal = interruption();
  const { plan, ...result } = await search(runtime, id, flags, signal).catch(async (error) => {
    const { code, message } = describeError(error);
    if (code !== "too-few-cases" || !(flags.yes || isPersonPresent())) throw error;
    printNote(message);
    if (!flags.yes && !(await ask("Do that now?"))) throw error;
    await saveDrafts(runtime, id, { ...flags, signal });
    return search(runtime, id, flags, signal);
  });
  if (!flags.json) report(flags, result, renderImprovement);

  if (plan) printAside(`\n${renderPreview(plan.preview, noteColor)}`);
  const applied =
    plan !== undefined && (flags.yes ?? (await ask(`Land these edits to ${result.id}, as a trial?`)));
  if (applied) await plan.apply();
  if (flags.json) printJson({ ...result, applied, files: plan?.skills[0]?.files ?? [] });

  if (applied) printNote(nextSteps(result.id, flags));
  else if (plan)
    printNote(
      "Nothing was changed. The same command offers these edits again, with no new run; --yes agrees to them.",
    );
  if (result.unfinished || (plan && !applied)) process.exitCode = 1;
}

/** The held-out comparison is no verdict: that takes all of the cases, against the last promoted content. */
function nextSteps(id: string, { agent, model }: ImproveFlags): string {
  const on = `${agent ? ` --agent ${agent}` : ""}${model ? ` --model ${model}` : ""}`;
  return [
    `${id} is live as a trial. Get its verdict with: metier skill verify ${id}${on}`,
    `Then keep it with: metier skill promote ${id}; or undo it with: metier skill revert ${id}`,
  ].join("\n");
}

function search(
  runtime: Runtime,
  id: string,
  flags: ImproveFlags,
  signal: AbortSignal,
): Promise<Improvement> {
  const { onProgress, done } = improveProgress();
  return runtime.verifier.improve(id, { ...flags, signal, onProgress }).finally(done);
}
