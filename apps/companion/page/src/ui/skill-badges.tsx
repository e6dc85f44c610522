import type { Recommendation, SkillSummary } from "@metier/sdk";
import { Eye, type LucideIcon, TrendingDown, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "./badge.tsx";

export const RECOMMENDATIONS: Record<Recommendation, { word: string; tone: Tone; icon: LucideIcon }> = {
  promote: { word: "Promote", tone: "good", icon: TrendingUp },
  revert: { word: "Revert", tone: "bad", icon: TrendingDown },
  review: { word: "Review", tone: "warn", icon: Eye },
};

export function VerdictBadge({ verdict }: Pick<SkillSummary, "verdict">): ReactNode {
  if (!verdict) return null;
  if (verdict.stale) return <Badge>Stale verdict</Badge>;
  const { word, tone, icon: Icon } = RECOMMENDATIONS[verdict.recommendation];
  return (
    <Badge tone={tone}>
      <Icon />
      <span className="unseen">Verdict: </span>
      {word}
    </Badge>
  );
}

/** Badges for a skill that is a trial or disabled. */
export function StatusBadges({ status, enabled }: Pick<SkillSummary, "status" | "enabled">): ReactNode {
  return (
    <>
      {status === "trial" && <Badge tone="accent">Trial</Badge>}
      {!enabled && <Badge>Disabled</Badge>}
    </>
  );
}
