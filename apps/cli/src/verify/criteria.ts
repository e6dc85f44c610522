import type { CriterionReport, Verdict } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { plural } from "../terminal/text.ts";

const ALWAYS = { met: color.dim("always met"), missed: color.yellow("always missed") };

/** A row for each criterion, and what to do about those that do not tell the arms apart. */
export function renderCriteria({ criteria }: Pick<Verdict, "criteria">): string[] {
  if (criteria.length === 0) return [];
  const cell = ({ passed, graded }: CriterionReport["baseline"]): string =>
    graded ? `${passed}/${graded}` : "-";
  const hasConstant = criteria.some(({ always }) => always);
  const rows = criteria.map(({ caseId, criterion, required, baseline, candidate, always }, index) => [
    caseId === criteria[index - 1]?.caseId ? "" : caseId,
    cell(baseline),
    cell(candidate),
    ...(hasConstant ? [always ? ALWAYS[always] : ""] : []),
    `${required ? "(required) " : ""}${criterion}`,
  ]);
  // That the skill stays unloaded where it should is a guard, and is meant to hold in both arms.
  const advice = (kind: CriterionReport["always"], verb: string, text: string): string[] => {
    const { length } = criteria.filter(({ always, aboutSkill }) => always === kind && !aboutSkill);
    return length > 0
      ? [`Both arms always ${verb} ${length} of ${plural(criteria.length, "criterion", "criteria")}. ${text}`]
      : [];
  };
  return [
    ...table(rows, ["case", "baseline", "candidate", ...(hasConstant ? ["both arms"] : []), "criterion"]),
    ...advice("met", "meet", "Those do not need the change."),
    ...advice("missed", "miss", "Check that a run can meet those."),
    "",
  ];
}
