import { ClipboardList, FilePenLine } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useSettings } from "../server/reads.ts";
import { Button } from "../ui/button.tsx";
import { toast, toastError } from "../ui/toasts.tsx";

/** Without `id`, the mode goes with the first message. */
export function PlanToggle({
  id,
  on,
  onChange,
}: {
  id?: string;
  on: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  const change = useAction(["sessions"], (chat: string) =>
    api.chats[":id"].mode.$post({ param: { id: chat }, json: { planning: !on } }),
  );
  return (
    <Button
      kind="quiet"
      icon={ClipboardList}
      title="The agent may look, but change nothing"
      aria-pressed={on}
      onClick={() => (id ? change.mutate(id, { onError: toastError }) : onChange(!on))}
    >
      Plan
    </Button>
  );
}

export function EditsToggle(): ReactNode {
  const settings = useSettings().data;
  const on = settings?.edits === "ask";
  const setBy = settings?.overridden["approval.edits"];
  const change = useAction(["settings"], () =>
    api.settings.$post({ json: { key: "approval.edits", value: on ? "allow" : "ask" } }),
  );
  return (
    <Button
      kind="quiet"
      icon={FilePenLine}
      title="Each edit waits for your yes. This holds in every chat, and in the terminal"
      aria-pressed={on}
      onClick={() =>
        setBy
          ? toast(`The ${setBy} settings decide that here.`)
          : change.mutate(undefined, { onError: toastError })
      }
    >
      Ask before edits
    </Button>
  );
}
