import type { Diagnostic, Projection } from "@metier/sdk";
import { renderDiagnostic } from "../terminal/diagnostics.ts";
import { noteColor, printAside, printNote } from "../terminal/output.ts";
import { plural } from "../terminal/text.ts";

const MOST_PROBLEMS = 20;

/** A line for each learned skill that changed. */
export function projectionLines({ skills }: Projection): string[] {
  return skills.flatMap(({ id, action, facts }) => {
    if (action === "remove") return `Removed ${id}, which has no facts left.`;
    if (action !== "create" && action !== "update") return [];
    return `${action === "create" ? "Wrote" : "Updated"} ${id}, with ${plural(facts, "fact")}.`;
  });
}

/** Prints skipped ledger rows, and skills that were not updated. An error among them fails the command. */
export function reportProblems(flags: { json?: true }, diagnostics: Diagnostic[]): void {
  const isError = ({ severity }: Diagnostic) => severity === "error";
  if (diagnostics.some(isError)) process.exitCode = 1;
  if (flags.json) return;
  const shown = diagnostics.filter((each, index) => isError(each) || index < MOST_PROBLEMS);
  for (const diagnostic of shown) printAside(renderDiagnostic(diagnostic, noteColor));
  if (shown.length < diagnostics.length)
    printNote(`${diagnostics.length - shown.length} more are in --json.`);
}
