import type { MemoryFact } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { ago } from "../terminal/text.ts";

/** A table of facts by topic, with each one's progress towards being learned. */
export function factTable(facts: MemoryFact[]): string[] {
  if (facts.length === 0) return [];
  const rows = facts
    .toSorted((a, b) => a.skill.localeCompare(b.skill))
    .map((fact) => [fact.id, statusOf(fact), progressOf(fact), fact.statement]);
  return table(rows, ["ID", "STATUS", "EVIDENCE", "FACT"]);
}

/** One fact, with every session and quotation behind it. */
export function factPage(fact: MemoryFact): string[] {
  const { withdrawal } = fact;
  return [
    color.bold(fact.statement),
    `${fact.id}  ${statusOf(fact)}  ${progressOf(fact)}  ${color.dim(`topic: ${fact.topic}`)}`,
    "",
    ...evidenceLines(fact.evidence),
    ...(withdrawal ? ["", `Withdrawn: ${withdrawal.reason}`, ...evidenceLines([withdrawal])] : []),
    ...fact.earlier
      .toReversed()
      .flatMap(({ statement, evidence }) => ["", `Earlier: ${statement}`, ...evidenceLines(evidence)]),
  ];
}

// Not a table: a quotation is the point of this page, and a table would cut it.
function evidenceLines(evidence: MemoryFact["evidence"]): string[] {
  return evidence.flatMap(({ session, at, quote, by }) => [
    `  ${by ? "a person" : session}  ${color.dim(ago(at))}`,
    ...(quote ? [`    "${quote}"`] : []),
  ]);
}

function statusOf({ status }: MemoryFact): string {
  return { learned: color.green, candidate: color.yellow, withdrawn: color.dim }[status](status);
}

function progressOf({ confirmed, sessions, threshold }: MemoryFact): string {
  if (confirmed) return "confirmed";
  return sessions > threshold ? `${sessions} sessions` : `${sessions}/${threshold} sessions`;
}
