import { FileX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { draftKey, skillUrl, useChoice } from "../../navigation/skill-url.ts";
import { PlanDialog } from "../../plans/plan-dialog.tsx";
import { useFile } from "../../server/reads.ts";
import { escapeInvisible } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { useDraft } from "../../ui/draft.ts";
import { Failure, Notice } from "../../ui/notice.tsx";
import { Bar } from "../../ui/pane.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import styles from "./editor.module.css";
import { asSaved, asTyped } from "./line-ends.ts";

/** Edits one file. What is typed outlasts a reload and a change on disk, and is saved through the gate. */
export function Editor({ id, path }: { id: string; path: string }): ReactNode {
  const choice = useChoice();
  const query = useFile(id, path, choice);
  const [params] = useSearchParams();
  const [draft, setDraft] = useDraft(draftKey(id, path, choice));
  const [begunAt, setBegunAt] = useDraft(`digest:${draftKey(id, path, choice)}`);
  const [reviewing, setReviewing] = useState(false);
  const { text = "", digest = "" } = query.data ?? {};
  const onDisk = asTyped(text);
  const changed = draft !== undefined && draft !== onDisk;
  const back = skillUrl(id, { ...choice, tab: params.get("tab") ?? "instructions" });

  const type = (typed: string): void => {
    if (!changed) setBegunAt(digest);
    setDraft(typed === onDisk ? undefined : typed);
  };
  const leave = (): void => {
    setDraft(undefined);
    navigate(back, { replace: true });
  };
  const field = (
    <textarea
      className={styles.text}
      aria-label={`Text of ${path}`}
      // biome-ignore lint/a11y/noAutofocus: the editor is opened in order to type
      autoFocus
      spellCheck={false}
      value={draft ?? onDisk}
      onChange={({ target }) => type(target.value)}
      onKeyDown={(event) => {
        if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        setReviewing(changed);
      }}
    />
  );
  const beside = (
    <>
      <code className="muted clip">{escapeInvisible(path)}</code>
      {changed && <Badge tone="warn">Unsaved</Badge>}
    </>
  );
  return (
    <>
      <Bar title={id} back={back} beside={beside}>
        <Button onClick={leave}>{changed ? "Discard" : "Close"}</Button>
        <Button
          kind="primary"
          disabled={!changed}
          aria-keyshortcuts="Control+S Meta+S"
          onClick={() => setReviewing(true)}
        >
          Review and save
        </Button>
      </Bar>
      {changed && (
        <div className={styles.notices}>
          <Failure error={query.error} />
          {query.data && begunAt !== digest && (
            <Notice tone="warn" role="alert">
              {id} has changed on disk since you began. The review shows what your text would replace.
            </Notice>
          )}
        </div>
      )}
      {changed || query.data?.text !== undefined ? (
        field
      ) : (
        <Loaded query={query}>
          {() => (
            <Empty icon={FileX} title="This file cannot be edited here">
              It is not UTF-8 text.
            </Empty>
          )}
        </Loaded>
      )}
      {reviewing && draft !== undefined && (
        <PlanDialog
          request={{
            action: "edit",
            id,
            ...choice,
            basedOn: digest,
            files: { [path]: asSaved(draft, text) },
          }}
          onApplied={leave}
          onClose={() => setReviewing(false)}
        />
      )}
    </>
  );
}
