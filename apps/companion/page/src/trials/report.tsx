import type { ArmReport, Verdict } from "@metier/sdk";
import type { ReactNode } from "react";
import { When } from "../text/when.tsx";
import { count, number, percent, points } from "../text/words.ts";
import { Figure, Figures } from "../ui/figures.tsx";
import { Notice } from "../ui/notice.tsx";
import { RECOMMENDATIONS } from "../ui/skill-badges.tsx";
import { baselineName } from "./baseline.ts";
import { DraftButton, VerifyButton } from "./buttons.tsx";
import { Chart } from "./chart.tsx";
import { Criteria } from "./criteria.tsx";
import styles from "./report.module.css";

const HEADLINES = {
  promote: "The evidence says promote",
  revert: "The evidence says revert",
  review: "The evidence does not settle it",
};

const EARLIER_RULE =
  "This verdict was made by the earlier pass-rate rule, under which a run that missed one criterion scored nothing. Verify again to have its runs scored.";

/** A verdict: its recommendation, the figures behind that, and every case. */
export function Report({ verdict }: { verdict: Verdict & { stale: boolean } }): ReactNode {
  const { id, verdictId, stale, outcome, recommendation, reasons, cases, repeats, warnings, skipped } =
    verdict;
  const { tone, icon: Icon } = RECOMMENDATIONS[recommendation];
  const cautions = [
    ...(verdict.rule === "pass-rate" && outcome === "measured" ? [EARLIER_RULE] : []),
    ...warnings,
    ...skipped.map((each) => `Case ${each.id} was skipped: ${each.reason}`),
  ];
  const again = (
    <VerifyButton id={id} force={!stale} kind={stale ? "primary" : "quiet"}>
      Verify again
    </VerifyButton>
  );
  return (
    <>
      <div className="stack">
        {stale && (
          <Notice tone="warn" action={again}>
            This verdict is stale: the skill, its baseline or its cases have changed since.
          </Notice>
        )}
        <div className={styles.verdict} data-tone={stale ? "plain" : tone}>
          <Icon />
          <div className="stack tight">
            <h3>{HEADLINES[recommendation]}</h3>
            {reasons.map((reason) => (
              <p key={reason}>{reason}</p>
            ))}
          </div>
        </div>
        {outcome === "measured" && <Totals {...verdict} />}
        {cautions.length > 0 && <Notice>{cautions.join("\n")}</Notice>}
      </div>
      {outcome === "measured" && (
        <div className="stack">
          <Chart
            verdictId={verdictId}
            cases={cases}
            repeats={repeats}
            runs={cases.flatMap(({ baseline, candidate }) => [...baseline.runs, ...candidate.runs])}
          />
          <div className="row wrap">
            <Method {...verdict} />
            <DraftButton id={id} kind="quiet">
              Draft more cases
            </DraftButton>
            {!stale && again}
          </div>
          <Criteria criteria={verdict.criteria} />
        </div>
      )}
    </>
  );
}

function Totals({ baseline, candidate, gain, against }: Verdict): ReactNode {
  const perRun = ({ tokens, runs }: ArmReport): string => number(Math.round(tokens / (runs || 1)));
  return (
    <Figures>
      <Figure label="Baseline score" note={baselineName(against)}>
        {percent(baseline.score)}
      </Figure>
      <Figure label="Candidate score" note={`loaded in ${percent(candidate.loadRate)} of runs`}>
        {percent(candidate.score)}
      </Figure>
      <Figure label="Gain in points" note={`${points(gain.low)} to ${points(gain.high)}, at 80%`}>
        {points(gain.mean)}
      </Figure>
      <Figure label="Tokens a run" note={`the baseline took ${perRun(baseline)}`}>
        {perRun(candidate)}
      </Figure>
    </Figures>
  );
}

function Method(verdict: Verdict): ReactNode {
  const { cases, repeats, maxRepeats, model, grader, attempt, earlier, createdAt } = verdict;
  const reused = cases.flatMap(({ baseline }) => baseline.runs).filter((run) => run.reused).length;
  return (
    <p className={styles.method}>
      {count(cases.length, "case")} × {count(repeats, "repeat")} on {model}
      {grader && grader !== model && `, graded by ${grader}`}, <When time={createdAt} />.
      {` Runs that met every criterion: ${percent(verdict.baseline.passRate)} → ${percent(verdict.candidate.passRate)}.`}
      {repeats < maxRepeats && ` Settled after round ${repeats} of ${maxRepeats}.`}
      {reused > 0 && ` ${count(reused, "baseline run")} reused.`}
      {attempt > 1 && ` Attempt ${attempt}; earlier ones said ${earlier.join(", ")}.`}
    </p>
  );
}
