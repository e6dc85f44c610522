import type { Finding } from "@metier/sdk";
import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { count, escapeInvisible } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Check } from "../ui/form.tsx";
import { Paged } from "../ui/paged.tsx";
import styles from "./findings.module.css";

interface Props {
  id: string;
  findings: Finding[];
  accepted: boolean;
  onAccept(accepted: boolean): void;
}

/** The gate's findings for one skill, with a checkbox to accept a block where that is allowed. */
export function Findings({ id, findings, accepted, onAccept }: Props): ReactNode {
  const blocks = findings.filter(isBlock);
  return (
    <section className="card divided" aria-label={`Findings in ${id}`}>
      <h3 className="row toned" data-tone={blocks.length > 0 ? "bad" : "warn"}>
        <ShieldAlert />
        {blocks.length > 0
          ? `The gate blocks ${id}`
          : `The gate has ${count(findings.length, "warning")} on ${id}`}
      </h3>
      <FindingList findings={findings} />
      {blocks.length > 0 &&
        (blocks.every(({ acceptable }) => acceptable) ? (
          <Check checked={accepted} onChange={onAccept}>
            I have read {id}, and I trust it as it is
            <span className={styles.otherwise}>Without this, it is left out of the change.</span>
          </Check>
        ) : (
          <p className="muted">This cannot be accepted, only mended.</p>
        ))}
    </section>
  );
}

/** The blocks come first. */
export function FindingList({ findings }: Pick<Props, "findings">): ReactNode {
  return (
    <Paged items={findings.toSorted((a, b) => Number(isBlock(b)) - Number(isBlock(a)))}>
      {({ severity, rule, file, line, message, excerpt }, index) => (
        <div key={index} className="stack tight">
          <p className="row wrap">
            <Badge tone={severity === "block" ? "bad" : "warn"}>
              {severity === "block" ? "Block" : "Warning"}
            </Badge>
            <strong>{rule}</strong>
            <code className="muted">
              {escapeInvisible(file)}:{line}
            </code>
          </p>
          <p>{message}</p>
          {excerpt && <pre className={styles.excerpt}>{escapeInvisible(excerpt)}</pre>}
        </div>
      )}
    </Paged>
  );
}

function isBlock({ severity }: Finding): boolean {
  return severity === "block";
}
