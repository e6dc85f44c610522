import type { DraftOptions, Runtime } from "@metier/sdk";
import { interruption } from "../command.ts";
import { requireConsent } from "../terminal/consent.ts";
import { printNote, report } from "../terminal/output.ts";
import { plural, shortPath } from "../terminal/text.ts";

/** Has the model propose cases, shows them, and saves them if the user agrees. */
export async function draftEvals(
  runtime: Runtime,
  id: string,
  flags: DraftOptions & { json?: true; yes?: true },
): Promise<void> {
  printNote(`Asking the model for cases that test ${id}…`);
  const {
    apply,
    preview,
    forms: _,
    ...draft
  } = await runtime.verifier.draft(id, {
    ...flags,
    signal: interruption(),
  });
  if (draft.dropped > 0) printNote(`Left out ${plural(draft.dropped, "proposal")} that could not be used.`);
  await requireConsent(flags, preview, `Save ${plural(draft.cases.length, "case")}?`);
  await apply();
  const on = flags.agent ?? flags.from;
  report(flags, draft, ({ id, file, cases }) => [
    `Added ${plural(cases.length, "model-written case")} to ${shortPath(file)}.`,
    `Review them, and remove "author": "model" from each that you stand behind. Then: metier skill verify ${id}${on ? ` --agent ${on}` : ""}`,
  ]);
}
