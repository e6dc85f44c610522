import type { ArmReport, Verdict } from "@metier/sdk";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Message } from "../../text/message.tsx";
import { When } from "../../text/when.tsx";
import { count, number, percent, points } from "../../text/words.ts";
import type { Tone } from "../../ui/badge.tsx";
import { Figure, Figures } from "../../ui/figures.tsx";
import { Notice } from "../../ui/notice.tsx";
import { RECOMMENDATIONS } from "../../ui/skill-badges.tsx";
import { baselineName } from "./baseline.ts";
import { Chart, runsOf } from "./chart.tsx";
import { Criteria } from "./criteria.tsx";
import styles from "./report.module.css";

const HEADLINES = {
  promote: "The evidence says promote",
  revert: "The evidence says revert",
  review: "The evidence does not settle it",
};

const EARLIER_RULE =
  "This verdict was made by the earlier pass-rate rule, under which a run that missed one criterion scored nothing. Verify again to have its runs scored.";

/** A verdict: its recommendation, the figures behind that, and every case. A stale one advises nothing. */
export function Report({
  verdict,
  actions,
}: {
  verdict: Verdict & { stale: boolean };
  actions?: ReactNode;
}): ReactNode {
  const { verdictId, stale, outcome, recommendation, reasons, cases, repeats, warnings, skipped } = verdict;
  const { tone, icon } = RECOMMENDATIONS[recommendation];
  const cautions = [
    ...(verdict.rule === "pass-rate" && outcome === "measured" ? [EARLIER_RULE] : []),
    ...warnings,
    ...skipped.map((each) => `Case ${each.id} was skipped: ${each.reason}`),
  ];
  return (
    <>
      <div className="stack">
        <Headline
          tone={stale ? "plain" : tone}
          icon={icon}
          title={stale ? `It said ${recommendation}, at the time` : HEADLINES[recommendation]}
          reasons={reasons}
        />
        {(outcome === "measured" || outcome === "recorded") && <Totals {...verdict} />}
        {cautions.length > 0 && (
          <Notice>
            <Message text={cautions.join("\n")} />
          </Notice>
        )}
        {actions}
      </div>
      {outcome === "measured" && (
        <div className="stack">
          <Chart verdictId={verdictId} cases={cases} repeats={repeats} runs={runsOf(cases)} />
          <Method {...verdict} />
          <Criteria criteria={verdict.criteria} />
        </div>
      )}
    </>
  );
}

export function Headline({
  tone,
  icon: Icon,
  title,
  reasons,
}: {
  tone: Tone;
  icon: LucideIcon;
  title: string;
  reasons: string[];
}): ReactNode {
  return (
    <div className={styles.verdict} data-tone={tone}>
      <Icon />
      <div className="stack tight">
        <h3>{title}</h3>
        {reasons.map((reason) => (
          <p key={reason}>{reason}</p>
        ))}
      </div>
    </div>
  );
}

function Totals({ baseline, candidate, gain, against }: Verdict): ReactNode {
  const perRun = ({ tokens, runs }: ArmReport): string => number(Math.round(tokens / (runs || 1)));
  return (
    <Figures>
      <Figure label="Baseline score" note={baselineName(against)}>
        {percent(baseline.score)}
      </Figure>
      <Figure
        label="Candidate score"
        note={candidate.runs > 0 && `loaded in ${percent(candidate.loadRate)} of runs`}
      >
        {percent(candidate.score)}
      </Figure>
      <Figure label="Gain in points" note={`${points(gain.low)} to ${points(gain.high)}, at 80%`}>
        {points(gain.mean)}
      </Figure>
      {candidate.runs > 0 && (
        <Figure label="Tokens a run" note={`the baseline took ${perRun(baseline)}`}>
          {perRun(candidate)}
        </Figure>
      )}
    </Figures>
  );
}

function Method(verdict: Verdict): ReactNode {
  const { cases, repeats, maxRepeats, model, grader, attempt, earlier, createdAt } = verdict;
  const reused = cases.flatMap(({ baseline }) => baseline.runs).filter((run) => run.reused).length;
  return (
    <p className="small muted">
      {count(cases.length, "case")} × {count(repeats, "repeat")} on {model}
      {grader && grader !== model && `, graded by ${grader}`}, <When time={createdAt} />.
      {` Runs that met every criterion: ${percent(verdict.baseline.passRate)} → ${percent(verdict.candidate.passRate)}.`}
      {repeats < maxRepeats && ` Settled after round ${repeats} of ${maxRepeats}.`}
      {reused > 0 && ` ${count(reused, "baseline run")} reused.`}
      {attempt > 1 && ` Attempt ${attempt}; earlier ones said ${earlier.join(", ")}.`}
    </p>
  );
}
