import { useQuery } from "@tanstack/react-query";
import { FileDiff, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { ChatView, Entry } from "../../../src/chat-view.ts";
import { focusMainField } from "../navigation/shortcuts.ts";
import { useAction } from "../server/action.ts";
import { answerTo, api } from "../server/client.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toasts.tsx";
import { Diff } from "../viewers/diff.tsx";

const FILE_TOOLS = ["write_file", "edit_file"];

/** Opens all that a chat's edits have changed, from where the last turn's can be undone. */
export function ChangesButton({ id, view }: { id: string; view: ChatView }): ReactNode {
  const [open, setOpen] = useState(false);
  const undo = useAction([], () => api.chats.$post({ json: { id, text: "/undo", typed: true } }));
  const close = (): void => setOpen(false);
  // The chat tells of the undo, maybe before the request is answered. So the dialog gives the keys back at once.
  const onUndo = (): void => {
    close();
    undo.mutate(undefined, { onError: toastError });
  };
  return (
    view.entries.some(isEdit) && (
      <>
        <Button icon={FileDiff} busy={undo.isPending} onClick={() => setOpen(true)}>
          Changes
        </Button>
        {open && <ChangesDialog id={id} running={view.running} onUndo={onUndo} onClose={close} />}
      </>
    )
  );
}

function isEdit(entry: Entry): boolean {
  if (entry.kind !== "call") return false;
  return entry.subagent?.some(isEdit) ?? (entry.state === "done" && FILE_TOOLS.includes(entry.name));
}

function ChangesDialog({
  id,
  running,
  onUndo,
  onClose,
}: {
  id: string;
  running: boolean;
  onUndo(): void;
  onClose(): void;
}): ReactNode {
  const changes = useQuery({
    queryKey: ["chat-diff", id],
    meta: { topics: ["sessions"] },
    queryFn: () => answerTo(api.chats[":id"].diff.$get({ param: { id } })),
    gcTime: 0,
  });
  useEffect(() => focusMainField, []);
  return (
    <Dialog
      title="This chat's edits"
      wide
      onSubmit={onUndo}
      onClose={onClose}
      actions={
        <Button type="submit" icon={Undo2} disabled={running || !changes.data?.diff}>
          Undo the last turn's edits
        </Button>
      }
    >
      <Loaded query={changes}>
        {({ diff }) =>
          diff ? <Diff patch={diff} /> : <p>Every file is as it was before this chat's edits.</p>
        }
      </Loaded>
      <p className="small muted">
        {running && "Undo waits until the turn has ended. "}
        What commands did is neither shown nor undone. Nor are changes to skills: see each one's History, in
        Skills. A file that was changed since is left as it is.
      </p>
    </Dialog>
  );
}
