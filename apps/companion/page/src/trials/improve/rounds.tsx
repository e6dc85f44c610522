import type { ImproveRound } from "@metier/sdk";
import type { ReactNode } from "react";
import { escapeInvisible, percent } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Meter } from "../../ui/figures.tsx";
import styles from "./rounds.module.css";

const OUTCOMES = {
  kept: { word: "Kept", tone: "good" },
  "no-gain": { word: "Not kept", tone: "plain" },
  refused: { word: "Refused", tone: "warn" },
} as const;

/** The working cases' score by round. A round opens to what the editor proposed. */
export function Rounds({
  startScore,
  rounds,
}: {
  startScore?: number | null;
  rounds: ImproveRound[];
}): ReactNode {
  const hasStart = typeof startScore === "number";
  if (!hasStart && rounds.length === 0) return null;
  return (
    <section className={`card ${styles.rounds}`} aria-label="Score by round">
      <div className={`row wrap ${styles.head}`}>
        <h3 className="grow">Score by round</h3>
        <span className="small muted">On the working cases, which flatter the edits</span>
      </div>
      {hasStart && (
        <div className={`${styles.round} ${styles.start}`}>
          <span>At the start</span>
          <Score name="At the start" score={startScore} />
        </div>
      )}
      {rounds.map(({ round, outcome, why, reason, score, edits }) => (
        <Disclosure
          key={round}
          summary={
            <span className={styles.round}>
              <span className="row">
                <span className="fixed">Round {round}</span>
                <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].word}</Badge>
                <span className="clip muted">{why}</span>
              </span>
              <Score name={`Round ${round}`} score={score} isKept={outcome === "kept"} />
            </span>
          }
        >
          <p className="lines">{[why, reason].filter(Boolean).join("\n")}</p>
          {edits.map((edit, index) => (
            <div key={index} className={styles.edit}>
              <code>{edit.path}</code>
              {edit.old && <del>{escapeInvisible(edit.old)}</del>}
              {edit.new && <ins>{escapeInvisible(edit.new)}</ins>}
            </div>
          ))}
        </Disclosure>
      ))}
    </section>
  );
}

function Score({ name, score, isKept }: { name: string; score?: number; isKept?: boolean }): ReactNode {
  if (score === undefined) return <span className="small muted">Not run</span>;
  return (
    <span className={styles.score}>
      <Meter label={name} value={score} most={1} tone={isKept ? "accent" : "plain"} />
      {percent(score)}
    </span>
  );
}
