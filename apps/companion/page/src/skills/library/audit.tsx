import type { AuditedSkill, UsageSource } from "@metier/sdk";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { skillUrl } from "../../navigation/skill-url.ts";
import { useAudit, useLeftOut } from "../../server/reads.ts";
import { Message } from "../../text/message.tsx";
import { capital, count, number } from "../../text/words.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Select } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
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

/** An audit reads every skill's text, at about a second for each thousand. */
const MOST_UNASKED = 1_000;

/** The audit of a library of `size` skills. A vast one waits to be asked for. */
export function Audit({ size }: { size: number }): ReactNode {
  const [asked, setAsked] = useState(false);
  if (asked || size <= MOST_UNASKED) return <Report />;
  return (
    <Notice action={<Button onClick={() => setAsked(true)}>Run the audit</Button>}>
      The audit says what to mend, disable or measure next. It reads all {number(size)} skills, which takes a
      while.
    </Notice>
  );
}

/** The next steps, and then the advice on each skill, the most used first. */
function Report(): ReactNode {
  const leftOut = useLeftOut().data?.files;
  const urlOf = ({ id, path }: AuditedSkill): string => {
    const file = leftOut?.find((each) => each.path === path);
    return file ? fileUrl(file) : skillUrl(id, { from: "audit" });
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
                        <Message text={why} />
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

/** What the audit would have changed in one skill's text, for the page that its button leads to. */
export function AuditNotice({ path }: { path: string }): ReactNode {
  const skill = useAudit().data?.skills.find((each) => each.path === path);
  if (skill?.advice !== "mend" && skill?.advice !== "improve") return null;
  return (
    <Notice tone="warn">
      <Message text={skill.reasons.join(" ")} />
    </Notice>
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
                  {skill.advice !== "measure" && (
                    <Badge tone={TONES[skill.advice]}>{capital(skill.advice)}</Badge>
                  )}
                  {skill.tokens > 0 && <span className="small muted">{count(skill.tokens, "token")}</span>}
                </p>
                <p className="small muted">
                  <Message text={skill.reasons.join(" ")} />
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
