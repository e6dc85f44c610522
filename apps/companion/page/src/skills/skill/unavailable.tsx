import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { skillUrl } from "../../navigation/skill-url.ts";
import { Diagnostics } from "../../plans/diagnostics.tsx";
import { useHistory, useLeftOut, useLibrary } from "../../server/reads.ts";
import { Message } from "../../text/message.tsx";
import { lastName } from "../../text/words.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page } from "../../ui/pane.tsx";
import { Empty } from "../../ui/states.tsx";
import { Files } from "./files.tsx";
import { Timeline } from "./timeline.tsx";

interface Props {
  id: string;
  /** Its last path, if it disappeared while it was open. */
  lastPath?: string;
  reason?: string;
}

/** A skill that is removed, held back or broken still has its files or its history. One that is renamed is followed. */
export function UnavailableSkill({ id, lastPath, reason }: Props): ReactNode {
  const { data: history, isFetched } = useHistory(id);
  const path = history?.path ?? lastPath;
  const renamed = useLibrary().data?.skills.find((skill) => skill.path === path && skill.id !== id);
  const causes = useLeftOut().data?.problems.filter((problem) => problem.path === path) ?? [];
  if (renamed) return <Redirect replace to={skillUrl(renamed.id)} />;
  if (!history && !isFetched) return null;
  if (!history || (!history.present && history.versions.length === 0))
    return (
      <Empty
        icon={FileQuestion}
        title="Not in the library"
        actions={<LinkButton href="/skills?overview">See what is left out</LinkButton>}
      >
        {reason && <Message text={reason} />}
      </Empty>
    );
  return (
    <Page>
      <div className="stack">
        <Notice
          tone="warn"
          action={
            history.present && (
              <LinkButton href={skillUrl(id, { edit: lastName(history.path) })}>Mend it</LinkButton>
            )
          }
        >
          {id} {history.present ? "does not load" : "is no longer on disk"}.
          {history.versions.length > 0 && " You can revert to any version below."}
        </Notice>
        {causes.length > 0 && <Diagnostics diagnostics={causes} />}
      </div>
      {history.versions.length > 0 ? <Timeline id={id} /> : <Files id={id} editable />}
    </Page>
  );
}
