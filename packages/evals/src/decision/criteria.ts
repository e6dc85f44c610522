import type { Grade } from "../grading/grade.ts";
import type { Arm, RunResult } from "../run.ts";
import type { Tally } from "./compare.ts";

/** How often one criterion of one case held in each arm. */
export interface CriterionReport extends Pick<Grade, "criterion" | "by" | "required" | "aboutSkill"> {
  caseId: string;
  baseline: Tally;
  candidate: Tally;
  /** Both arms met it in every run, or missed it in every run, so it does not tell them apart. */
  always?: "met" | "missed";
}

/** A row for each criterion that any of one case's runs was graded on. */
export function criterionRows(caseId: string, runs: readonly RunResult[]): CriterionReport[] {
  const graded = runs.filter(({ status }) => status !== "error");
  const gradesOf = (arm: Arm): Grade[] => graded.flatMap((run) => (run.arm === arm ? run.grades : []));
  const [before, after] = [gradesOf("baseline"), gradesOf("candidate")];
  const criteria = new Map([...after, ...before].map((grade) => [grade.criterion, grade]));
  return [...criteria.values()].map(({ criterion, by, required, aboutSkill }) => {
    const tally = (grades: Grade[]): Tally => {
      const own = grades.filter((grade) => grade.criterion === criterion);
      return { passed: own.filter(({ passed }) => passed).length, graded: own.length };
    };
    const [baseline, candidate] = [tally(before), tally(after)];
    return {
      caseId,
      criterion,
      by,
      required,
      aboutSkill,
      baseline,
      candidate,
      always: constantResult(baseline, candidate),
    };
  });
}

function constantResult(...arms: Tally[]): CriterionReport["always"] {
  if (arms.some(({ graded }) => graded === 0)) return undefined;
  if (arms.every(({ passed }) => passed === 0)) return "missed";
  return arms.every(({ passed, graded }) => passed === graded) ? "met" : undefined;
}
