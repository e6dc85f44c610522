import type { Arm, CaseReport } from "@metier/sdk";
import type { ReactNode } from "react";
import type { Verification } from "../../../../src/trials/verifications.ts";
import { percent, points } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Paged } from "../../ui/paged.tsx";
import styles from "./chart.module.css";
import { Runs } from "./runs.tsx";

type Run = Verification["runs"][number];

interface Props {
  title?: string;
  /** Where the transcripts are, if they are kept. */
  verdictId?: string;
  cases: Pick<CaseReport, "id" | "prompt" | "category">[];
  repeats: number;
  /** Those that have finished. */
  runs: Run[];
}

const ORDER = ["passed", "failed", "error"] as const;

/** Baseline against candidate for each case, a cell a run, filled as far as its score. A case opens to its transcripts. */
export function Chart({ title = "Cases", verdictId, cases, repeats, runs }: Props): ReactNode {
  return (
    <section className={`card ${styles.chart}`} aria-label={title}>
      <div className={styles.head}>
        <h3>{title}</h3>
        <span>Baseline</span>
        <span>Candidate</span>
        <span>Gain</span>
      </div>
      <Paged items={cases}>
        {({ id, prompt, category }) => {
          const ofArm = (arm: Arm): Run[] => runs.filter((run) => run.caseId === id && run.arm === arm);
          const [baseline, candidate] = [ofArm("baseline"), ofArm("candidate")];
          const summary = (
            <span className={styles.case}>
              <span className="row">
                {category && <Badge>{category}</Badge>}
                <span className="clip">{prompt}</span>
              </span>
              <Passes arm="baseline" runs={baseline} repeats={repeats} />
              <Passes arm="candidate" runs={candidate} repeats={repeats} />
              <Gain value={meanScore(candidate) - meanScore(baseline)} />
            </span>
          );
          if (!verdictId) return <div key={id}>{summary}</div>;
          return (
            <Disclosure key={id} summary={summary}>
              <Runs verdictId={verdictId} caseId={id} />
            </Disclosure>
          );
        }}
      </Paged>
    </section>
  );
}

export function runsOf(cases: CaseReport[]): Run[] {
  return cases.flatMap(({ baseline, candidate }) => [...baseline.runs, ...candidate.runs]);
}

function Passes({ arm, runs, repeats }: { arm: Arm; runs: Run[]; repeats: number }): ReactNode {
  const { passed, graded } = tallyOf(runs);
  const cells = ORDER.flatMap((status) => runs.filter((run) => run.status === status));
  const errors = runs.length > graded ? `, and ${runs.length - graded} erred` : "";
  const score = graded > 0 ? percent(meanScore(runs)) : "–";
  const label = `The ${arm} passed ${passed} of ${graded}${errors}${graded > 0 ? `, and scored ${score}` : ""}`;
  return (
    <span className={styles.passes} data-arm={arm} role="img" aria-label={label} title={label}>
      <span className={styles.bar}>
        {Array.from({ length: repeats }, (_, index) => (
          <i key={index} data-status={cells[index]?.status}>
            {cells[index]?.status === "failed" && <b style={{ width: percent(scoreOf(cells[index])) }} />}
          </i>
        ))}
      </span>
      {score}
    </span>
  );
}

/** A difference in points, or a dash where there is none to give. */
export function Gain({ value }: { value: number }): ReactNode {
  return (
    <span className={styles.gain} data-tone={value > 0 ? "good" : value < 0 ? "bad" : "plain"}>
      {Number.isNaN(value) ? "–" : points(value)}
    </span>
  );
}

/** An error counts neither for an arm nor against it. */
function tallyOf(runs: Run[]): { passed: number; graded: number } {
  const graded = runs.filter(({ status }) => status !== "error");
  return { passed: graded.filter(({ status }) => status === "passed").length, graded: graded.length };
}

function scoreOf({ status, score }: Run): number {
  return score ?? Number(status === "passed");
}

function meanScore(runs: Run[]): number {
  const graded = runs.filter(({ status }) => status !== "error");
  return graded.reduce((sum, run) => sum + scoreOf(run), 0) / graded.length;
}
