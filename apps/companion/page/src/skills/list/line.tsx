import { Square, SquareCheck } from "lucide-react";
import type { HTMLAttributes, ReactNode } from "react";
import { Link } from "wouter";
import { skillUrl } from "../../navigation/skill-url.ts";
import { bytes, capital, count } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import { StatusBadges, VerdictBadge } from "../../ui/skill-badges.tsx";
import type { Listed } from "./filters.ts";
import styles from "./finder.module.css";

interface Props extends HTMLAttributes<HTMLElement> {
  skill: Listed;
  /** Given while several skills are being selected. */
  ticked?: boolean;
}

export function SkillLine({ skill, ticked, ...option }: Props): ReactNode {
  const { id, description, scope, loads, catalogCost } = skill;
  const facts = [
    capital(scope),
    loads > 0 && count(loads, "load"),
    catalogCost > 0 && `${bytes(catalogCost)} in the catalog`,
  ];
  return (
    <Link href={skillUrl(id)} role="option" tabIndex={-1} className={styles.line} {...option}>
      <span className="row">
        {ticked !== undefined &&
          (ticked ? <SquareCheck className="toned" data-tone="accent" /> : <Square className="muted" />)}
        <strong className="grow clip" title={id}>
          {id}
        </strong>
        {skill.warned && <Badge tone="warn">Warning</Badge>}
        <StatusBadges {...skill} />
      </span>
      <span className="small muted clip">{description}</span>
      <span className={styles.facts}>
        <span className="grow clip">{facts.filter(Boolean).join(" · ")}</span>
        <VerdictBadge verdict={skill.verdict} />
      </span>
    </Link>
  );
}
