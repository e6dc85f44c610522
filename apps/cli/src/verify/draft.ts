import type { DraftOptions, EvalDraft, Runtime } from "@metier/sdk";
import { interruption } from "../command.ts";
import { requireConsent } from "../terminal/consent.ts";
import { printNote, report } from "../terminal/output.ts";
import { plural, shortPath } from "../terminal/text.ts";

type DraftFlags = DraftOptions & { json?: true; yes?: true };

/** Proposes cases, shows them, and saves them if the user agrees. */
export async function saveDrafts(runtime: Runtime, id: string, flags: DraftFlags): Promise<EvalDraft> {
  const onDraft = (): void => printNote(`Asking the model for cases that test ${id}…`);
  const draft = await runtime.verifier.draft(id, { ...flags, onDraft });
  if (draft.draftedIn)
    printNote(`The audit drafted these cases. For new ones: metier skill draft-evals ${id} --count 10`);
  if (draft.dropped > 0) printNote(`Left out ${plural(draft.dropped, "proposal")} that could not be used.`);
  await requireConsent(flags, draft.preview, `Save ${plural(draft.cases.length, "case")}?`);
  await draft.apply();
  return draft;
}

/** Saves drafted cases, and says what follows. */
export async function draftEvals(runtime: Runtime, id: string, flags: DraftFlags): Promise<void> {
  const saved = await saveDrafts(runtime, id, { ...flags, signal: interruption() });
  const { apply: _apply, preview: _preview, forms: _forms, ...draft } = saved;
  const on = flags.agent ?? flags.from;
  report(flags, draft, ({ id, file, cases }) => [
    `Added ${plural(cases.length, "model-written case")} to ${shortPath(file)}.`,
    `Review them, and remove "author": "model" from each that you stand behind. Then: metier skill verify ${id}${on ? ` --agent ${on}` : ""}`,
  ]);
}
