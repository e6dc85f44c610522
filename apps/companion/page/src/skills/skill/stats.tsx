import type { Reach } from "@metier/sdk";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { When } from "../../text/when.tsx";
import { bytes, count } from "../../text/words.ts";
import { Figure, Figures } from "../../ui/figures.tsx";
import { RECOMMENDATIONS } from "../../ui/skill-badges.tsx";
import type { Skill } from "./pane.tsx";

const REACHES: Record<Reach, string> = {
  listed: "sent with every request",
  member: "named when its parent loads",
  "not-listed": "no room, so found by search",
  disabled: "kept from the model",
  "user-only": "the model cannot choose it",
  "needs-tool": "waits for a tool that it needs",
};

/** A skill's verdict, usage and cost. */
export function SkillStats({ skill: { id, verdict, stats } }: { skill: Skill }): ReactNode {
  const fresh = verdict && !verdict.stale && RECOMMENDATIONS[verdict.recommendation];
  return (
    <Figures>
      <Figure
        label="Verdict"
        note={<Link href={`/trials/${id}`}>{fresh ? "See the evidence" : "Verify it"}</Link>}
      >
        {fresh ? (
          <span className="toned" data-tone={fresh.tone}>
            {fresh.word}
          </span>
        ) : verdict ? (
          "Stale"
        ) : (
          "None yet"
        )}
      </Figure>
      {stats && (
        <>
          <Figure
            label="Use"
            note={
              stats.lastUsedAt ? (
                <>
                  last loaded <When time={stats.lastUsedAt} />
                </>
              ) : stats.unused ? (
                "never loaded"
              ) : (
                "no sessions to go by"
              )
            }
          >
            {count(stats.loads, "load")}
          </Figure>
          <Figure label="Catalog cost" note={REACHES[stats.reach]}>
            {bytes(stats.catalogCost)}
          </Figure>
        </>
      )}
    </Figures>
  );
}
