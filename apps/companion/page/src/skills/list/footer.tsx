import type { ReactNode } from "react";
import { Link } from "wouter";
import { useLeftOut } from "../../server/reads.ts";
import { count, number } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import styles from "./finder.module.css";

export function Footer({
  shown,
  total,
  onSelect,
}: {
  shown: number;
  total: number;
  onSelect(): void;
}): ReactNode {
  const leftOut = useLeftOut().data?.problems.length ?? 0;
  return (
    <div className={styles.footer}>
      <span className="grow clip" role="status">
        {shown < total && `${number(shown)} of `}
        {count(total, "skill")}
      </span>
      <button type="button" onClick={onSelect}>
        Select
      </button>
      {leftOut > 0 && (
        <Link href="/skills?left-out" className="row">
          <Badge tone="warn">{number(leftOut)} left out</Badge>
        </Link>
      )}
      <Link href="/skills?overview">Overview</Link>
    </div>
  );
}
