import type { MemoryFact } from "@metier/sdk";
import { Check, RefreshCw, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { skillUrl } from "../navigation/skill-url.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useLibrary } from "../server/reads.ts";
import { Sentence } from "../text/sentence.tsx";
import { When } from "../text/when.tsx";
import { count, escapeInvisible } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Meter } from "../ui/figures.tsx";
import { Failure } from "../ui/notice.tsx";
import { InvalidateDialog, RebuildDialog } from "./dialogs.tsx";
import { Evidence } from "./evidence.tsx";
import styles from "./fact.module.css";
import { announceChange } from "./problems.tsx";

export function FactRow({ fact }: { fact: MemoryFact }): ReactNode {
  const { id, statement, status } = fact;
  // The dialog holds the fact as it was read, so that a rewording meanwhile is refused.
  const [invalidating, setInvalidating] = useState<MemoryFact>();
  const [rebuilding, setRebuilding] = useState(false);
  const confirm = useAction(
    ["memory"],
    () => api.memory.confirm.$post({ json: { id, statement } }),
    announceChange,
  );
  return (
    <article className={styles.fact} aria-label={statement}>
      <div className={styles.head}>
        <div className="stack tight">
          <p className={styles.statement}>
            <Sentence text={escapeInvisible(statement)} />
          </p>
          <p className={styles.status}>
            <FactStatus fact={fact} />
            <InSkill fact={fact} />
          </p>
        </div>
        <div className="row">
          {fact.inSkill !== (status === "learned") && (
            <Button icon={RefreshCw} onClick={() => setRebuilding(true)}>
              Rebuild
            </Button>
          )}
          {status !== "withdrawn" && (
            <Button kind="quiet" onClick={() => setInvalidating(fact)}>
              Invalidate
            </Button>
          )}
          {status !== "learned" && (
            <Button
              icon={status === "candidate" ? Check : Undo2}
              busy={confirm.isPending}
              onClick={() => confirm.mutate()}
            >
              {status === "candidate" ? "Confirm" : "Bring back"}
            </Button>
          )}
        </div>
      </div>
      <Failure error={confirm.error} />
      <Disclosure
        summary={
          <span className="small muted">
            Evidence · <When time={fact.updatedAt} />
          </span>
        }
      >
        <Evidence fact={fact} />
      </Disclosure>
      {invalidating && <InvalidateDialog fact={invalidating} onClose={() => setInvalidating(undefined)} />}
      {rebuilding && <RebuildDialog skill={fact.skill} onClose={() => setRebuilding(false)} />}
    </article>
  );
}

function FactStatus({ fact }: { fact: MemoryFact }): ReactNode {
  const { status, sessions, threshold, confirmed, topic, withdrawal } = fact;
  switch (status) {
    case "candidate":
      return (
        <>
          <Badge tone="accent">Candidate</Badge>
          <Meter label="Progress" value={sessions} most={threshold} />
          <span>
            {sessions} of {count(threshold, "session")} · {topic}
          </span>
        </>
      );
    case "learned":
      return (
        <>
          <Badge tone="good">Learned</Badge>
          <span>{confirmed ? "Confirmed by a person" : `Seen in ${count(sessions, "session")}`}</span>
        </>
      );
    case "withdrawn":
      return (
        <>
          <Badge>Withdrawn</Badge>
          <span>{withdrawal?.reason}</span>
        </>
      );
  }
}

/** A skill can differ from the ledger: after a pull, an edit or a revert, or while another process learns. */
function InSkill({ fact: { status, skill, inSkill } }: { fact: MemoryFact }): ReactNode {
  const exists = useLibrary().data?.skills.some(({ id }) => id === skill);
  const isLearned = status === "learned";
  if (!inSkill && !isLearned) return null;
  const name = exists ? <Link href={skillUrl(skill)}>{skill}</Link> : skill;
  if (inSkill && isLearned) return <span>· in {name}</span>;
  return (
    <span>
      · <strong>{inSkill ? "still" : "not"}</strong> in {name}
    </span>
  );
}
