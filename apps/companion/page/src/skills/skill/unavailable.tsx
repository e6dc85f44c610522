import { FileQuestion, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { skillUrl, useChoice } from "../../navigation/skill-url.ts";
import { Diagnostics } from "../../plans/diagnostics.tsx";
import { PlanButton } from "../../plans/plan-button.tsx";
import { useHistory, useLeftOut, useLibrary } from "../../server/reads.ts";
import { Message } from "../../text/message.tsx";
import { lastName } from "../../text/words.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page, Section } from "../../ui/pane.tsx";
import { Empty } from "../../ui/states.tsx";
import { FileFix } from "../library/file-fix.tsx";
import { Files } from "./files.tsx";
import { Timeline } from "./timeline.tsx";

interface Props {
  id: string;
  /** Its last path, if it disappeared while it was open. */
  lastPath?: string;
  reason?: string;
}

/** A skill that is removed, shadowed, held back or broken still has its files or its history. One that is renamed is followed. */
export function UnavailableSkill({ id, lastPath, reason }: Props): ReactNode {
  const choice = useChoice();
  const { data: history, isFetched } = useHistory(id, choice);
  const path = history?.path ?? lastPath;
  const renamed = useLibrary().data?.skills.find((skill) => skill.path === path && skill.id !== id);
  const { problems = [], files = [] } = useLeftOut().data ?? {};
  const own = files.filter(({ at }) => at === path);
  const causes = problems.filter((problem) => own.some((file) => file.path === problem.path));
  if (renamed) return <Redirect replace to={skillUrl(renamed.id)} />;
  if (!history && !isFetched) return null;
  if (!history || (!history.present && history.versions.length === 0 && own.length === 0))
    return (
      <Empty
        icon={FileQuestion}
        title="Not in the library"
        actions={<LinkButton href="/skills?left-out">See what is left out</LinkButton>}
      >
        {reason && <Message text={reason} />}
      </Empty>
    );
  const isOnDisk = history.present || own.length > 0;
  const isShadowed = causes.some(({ code }) => code === "shadowed");
  return (
    <Page>
      <div className="stack">
        <Notice
          tone="warn"
          action={
            history.present && (
              <>
                <PlanButton
                  kind="quiet"
                  icon={Trash2}
                  label="Remove"
                  request={{ action: "remove", id, ...choice }}
                />
                <LinkButton href={skillUrl(id, { ...choice, edit: lastName(history.path) })}>
                  Mend it
                </LinkButton>
              </>
            )
          }
        >
          {id} {isOnDisk ? "does not load" : "is no longer on disk"}.
          {isShadowed && " To use both, give it another name."}
          {!isOnDisk && " You can bring back any version below."}
        </Notice>
        {causes.length > 0 && (
          <Diagnostics
            diagnostics={causes}
            actions={(problem) => <FileFix problem={problem} files={own} />}
          />
        )}
      </div>
      {isOnDisk && (
        <Section title="Files">
          <Files id={id} editable={history.present} />
        </Section>
      )}
      {history.versions.length > 0 && (
        <Section title="History">
          <Timeline id={id} />
        </Section>
      )}
    </Page>
  );
}
