import type { CriterionReport } from "@metier/sdk";
import type { ReactNode } from "react";
import { Badge } from "../../ui/badge.tsx";
import { Paged } from "../../ui/paged.tsx";
import styles from "./chart.module.css";
import { Gain } from "./chart.tsx";

/** How often each criterion held in each arm. Those that do not tell the arms apart are marked. */
export function Criteria({ criteria }: { criteria: CriterionReport[] }): ReactNode {
  if (criteria.length === 0) return null;
  return (
    <section className={`card ${styles.chart}`} aria-label="Criteria">
      <div className={styles.head}>
        <h3>Criteria</h3>
        <span>Baseline</span>
        <span>Candidate</span>
        <span>Gain</span>
      </div>
      <Paged items={criteria}>
        {({ caseId, criterion, required, always, baseline, candidate }, index) => (
          <div key={index} className={styles.case}>
            <span className={styles.criterion}>
              <span className="small muted">Case {caseId} </span>
              {criterion} {required && <Badge>Required</Badge>}{" "}
              {always === "met" && <Badge>Always met</Badge>}
              {always === "missed" && <Badge tone="warn">Always missed</Badge>}
            </span>
            <Held arm="baseline" {...baseline} />
            <Held arm="candidate" {...candidate} />
            <Gain value={candidate.passed / candidate.graded - baseline.passed / baseline.graded} />
          </div>
        )}
      </Paged>
    </section>
  );
}

function Held({ arm, passed, graded }: CriterionReport["baseline"] & { arm: string }): ReactNode {
  const label = graded > 0 ? `The ${arm} met it in ${passed} of ${graded}` : `Not asked of the ${arm}`;
  return (
    <span className={styles.passes} data-arm={arm} role="img" aria-label={label} title={label}>
      <span className={styles.bar}>
        {Array.from({ length: graded }, (_, index) => (
          <i key={index} data-status={index < passed ? "passed" : "failed"} />
        ))}
      </span>
      {graded > 0 ? `${passed}/${graded}` : "–"}
    </span>
  );
}
