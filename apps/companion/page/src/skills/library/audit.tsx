import type { AuditedSkill, UsageSource } from "@metier/sdk";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { inTheApp } from "../../../../src/remedies.ts";
import { skillUrl } from "../../navigation/skill-url.ts";
import { useAudit, useLeftOut } from "../../server/reads.ts";
import { Message } from "../../text/message.tsx";
import { capital, count, number } from "../../text/words.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Select } from "../../ui/form.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Section } from "../../ui/pane.tsx";
import { Loaded } from "../../ui/states.tsx";
import styles from "./audit.module.css";
import { AuditButton } from "./audit-button.tsx";
import { fileUrl } from "./file-fix.tsx";

const TONES: Record<AuditedSkill["advice"], Tone> = {
  mend: "bad",
  disable: "warn",
  improve: "warn",
  measure: "plain",
  keep: "good",
};

/** The next steps, and then the advice on each skill, the most used first. */
export function Audit(): ReactNode {
  const leftOut = useLeftOut().data?.files;
  const urlOf = ({ id, path }: AuditedSkill): string => {
    const file = leftOut?.find((each) => each.path === path);
    return file ? fileUrl(file) : skillUrl(id);
  };
  return (
    <Loaded query={useAudit()}>
      {({ steps, skills, sources }) => (
        <>
          {steps.length > 0 && (
            <Section title="Next steps">
              <div className="card divided">
                {steps.map(({ why, action }, index) => {
                  const first = skills.find(({ id }) => id === action?.ids[0]);
                  return (
                    <div key={why} className={styles.line}>
                      <span className={styles.rank}>{index + 1}</span>
                      <div>
                        <Message text={inTheApp(why)} />
                        {action && action.ids.length > 1 && (
                          <p className="small muted">{action.ids.join(", ")}</p>
                        )}
                      </div>
                      {action && first && (
                        <AuditButton
                          action={action}
                          url={urlOf(first)}
                          kind={index === 0 ? "primary" : "plain"}
                        />
                      )}
                    </div>
                  );
                })}
              </div>
            </Section>
          )}
          {skills.length > 0 && <Advice skills={skills} sources={sources} urlOf={urlOf} />}
        </>
      )}
    </Loaded>
  );
}

interface AdviceProps {
  skills: AuditedSkill[];
  sources: UsageSource[];
  urlOf(skill: AuditedSkill): string;
}

function Advice({ skills, sources, urlOf }: AdviceProps): ReactNode {
  const [wanted, setWanted] = useState("all");
  const having = (kind: string): AuditedSkill[] =>
    skills.filter(({ advice }) => kind === "all" || advice === kind);
  const kinds = ["all", ...Object.keys(TONES)].filter((kind) => having(kind).length > 0);
  const shown = kinds.includes(wanted) ? wanted : "all";
  const options = kinds.map((kind) => [kind, `${capital(kind)} (${number(having(kind).length)})`] as const);
  const sessions = sources.map(({ title, sessions }) => `${count(sessions, "session")} of ${title}`);
  return (
    <Section
      title="Audit"
      aside={<Select label="Advice" options={options} value={shown} onChange={setWanted} />}
    >
      <div className="card divided">
        <Paged key={shown} items={having(shown)} size={6}>
          {(skill) => (
            <div key={skill.path} className={styles.line}>
              <div className="stack tight">
                <p className="row wrap">
                  <Link href={urlOf(skill)} className={styles.name}>
                    {skill.id}
                  </Link>
                  <Badge tone={TONES[skill.advice]}>{capital(skill.advice)}</Badge>
                  {skill.tokens > 0 && <span className="small muted">{count(skill.tokens, "token")}</span>}
                </p>
                <p className="small muted">
                  <Message text={skill.reasons.map((reason) => inTheApp(reason)).join(" ")} />
                </p>
              </div>
              {skill.action && <AuditButton action={skill.action} url={urlOf(skill)} kind="quiet" />}
            </div>
          )}
        </Paged>
      </div>
      <p className="small muted">
        {sessions.length > 0
          ? `Use is counted over ${sessions.join(" and ")}.`
          : "There are no sessions yet, so no skill is called unused."}
      </p>
    </Section>
  );
}
