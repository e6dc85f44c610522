import type { Verdict } from "@metier/sdk";
import type { ReactNode } from "react";
import { useAgents } from "../../server/reads.ts";
import { number, percent, points } from "../../text/words.ts";
import { RECOMMENDATIONS, VerdictBadge } from "../../ui/skill-badges.tsx";
import styles from "./side-by-side.module.css";

interface Props {
  verdicts: (Verdict & { stale: boolean })[];
  shown: string;
  onPick(verdictId: string): void;
}

/** One skill's verdicts on several agents and models, on one scale. The one that is picked is shown in full. */
export function SideBySide({ verdicts, shown, onPick }: Props): ReactNode {
  const agents = useAgents().data?.agents;
  const byName = verdicts.toSorted((a, b) => `${a.agent}${a.model}`.localeCompare(`${b.agent}${b.model}`));
  return (
    <fieldset className={styles.cards} aria-label="Verdicts by agent and model">
      {byName.map((verdict) => {
        const { verdictId, agent = "metier", agentVersion, model, baseline, candidate, gain } = verdict;
        const title = agents?.find(({ name }) => name === agent)?.title ?? agent;
        return (
          <label key={verdictId} className={styles.card}>
            <input
              type="radio"
              name="verdict"
              checked={verdictId === shown}
              onChange={() => onPick(verdictId)}
            />
            <span className="row">
              <strong className="grow clip" title={`${title} ${agentVersion ?? ""}`}>
                {title}
              </strong>
              <VerdictBadge verdict={{ ...verdict, model: undefined }} />
            </span>
            <span className="small muted clip">{model?.replace(`${agent}:`, "")}</span>
            <span className={styles.gain}>
              {points(gain.mean)}{" "}
              <span className="small muted">
                {points(gain.low)} to {points(gain.high)}
              </span>
            </span>
            <Interval {...verdict} />
            <Line name="Score">
              {percent(baseline.score)} → {percent(candidate.score)}
            </Line>
            {candidate.runs > 0 && (
              <>
                <Line name="Loaded">{percent(candidate.loadRate)}</Line>
                <Line name="Tokens a run">
                  {[baseline, candidate]
                    .map(({ tokens, runs }) => number(Math.round(tokens / (runs || 1))))
                    .join(" → ")}
                </Line>
              </>
            )}
          </label>
        );
      })}
    </fieldset>
  );
}

/** The gain and its interval, between −100 and +100 points. */
function Interval({ gain, recommendation }: Verdict): ReactNode {
  const place = (value: number): string => percent((value + 1) / 2);
  return (
    <span className={styles.interval} data-tone={RECOMMENDATIONS[recommendation].tone}>
      <i style={{ left: place(gain.low), right: place(-gain.high) }} />
      <b style={{ left: place(gain.mean) }} />
    </span>
  );
}

function Line({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <span className="row small">
      <span className="grow muted">{name}</span>
      <span className="fixed">{children}</span>
    </span>
  );
}
