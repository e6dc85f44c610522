import type { AgentChoice, CaseForm } from "@metier/sdk";
import { Sparkles } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAction } from "../../server/action.ts";
import { api } from "../../server/client.ts";
import { count } from "../../text/words.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { toast } from "../../ui/toasts.tsx";
import { Choice, useFirstChoice } from "../setup/choice.tsx";
import { NumberField } from "../setup/options.tsx";

interface Props {
  id: string;
  onDrafted(forms: CaseForm[]): void;
  onClose(): void;
}

/** Has a model propose cases. They join the form unsaved, and closing the dialog stops the model. */
export function DraftDialog({ id, onDrafted, onClose }: Props): ReactNode {
  const first = useFirstChoice();
  const [picked, setPicked] = useState<AgentChoice>();
  const choice = picked ?? first ?? {};
  const [size, setSize] = useState<number>();
  const request = useRef<AbortController>(undefined);
  useEffect(() => () => request.current?.abort(), []);
  const draft = useAction(
    [],
    () => {
      request.current = new AbortController();
      const init = { signal: request.current.signal };
      return api.trials.draft.$post({ json: { id, count: size, ...choice } }, { init });
    },
    ({ forms, dropped, draftedIn }) => {
      const leftOut = dropped > 0 ? ` ${count(dropped, "proposal")} could not be used.` : "";
      const origin = draftedIn ? " The audit drafted them. For new ones, fill in “How many”." : "";
      toast(`${count(forms.length, "case")} to review.${leftOut}${origin}`);
      onDrafted(forms);
      onClose();
    },
  );
  return (
    <Dialog
      title={`Draft cases for ${id}`}
      error={draft.error}
      onSubmit={() => draft.mutate()}
      onClose={onClose}
      actions={
        <Button type="submit" kind="primary" icon={Sparkles} busy={draft.isPending}>
          {draft.isPending ? "Drafting…" : "Draft"}
        </Button>
      }
    >
      <p className="muted">
        A model reads the skill and proposes cases. If the audit has drafted some, you get those, unless you
        say how many. You review them before any is saved.
      </p>
      <Choice choice={choice} onChange={setPicked} />
      <NumberField label="How many" placeholder="10" max={50} value={size} onChange={setSize} />
    </Dialog>
  );
}
