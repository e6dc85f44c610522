import type { AgentChoice } from "@metier/sdk";
import { Columns3, Play, Plus, Sparkles, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { createPortal } from "react-dom";
import type { RunOptions } from "../../../../src/routes/trials.ts";
import { useAction } from "../../server/action.ts";
import { api } from "../../server/client.ts";
import { Button, LinkButton } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { toastError } from "../../ui/toasts.tsx";
import { Choice } from "../setup/choice.tsx";
import { MoreOptions } from "../setup/options.tsx";
import { trialUrl } from "../trial-url.ts";

const MOST_CHOICES = 12;

interface Props extends Pick<ComponentProps<typeof Button>, "kind" | "children"> {
  id: string;
}

export function VerifyButton({
  id,
  choice,
  force,
  ...button
}: Props & { choice: AgentChoice; force?: boolean }): ReactNode {
  const verify = useAction(["verifications"], () =>
    api.trials.verify.$post({ json: { id, force, choices: [choice] } }),
  );
  return (
    <Button
      {...button}
      icon={Play}
      busy={verify.isPending}
      onClick={() => verify.mutate(undefined, { onError: toastError })}
    />
  );
}

export function DraftButton({ id, ...button }: Props): ReactNode {
  return <LinkButton {...button} icon={Sparkles} href={trialUrl(id, "cases", { draft: true })} />;
}

/** Opens the choice of agents and models, starting from `choices`. */
export function ChooseButton({ id, choices, kind }: Props & { choices: AgentChoice[] }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button kind={kind} icon={Columns3} onClick={() => setOpen(true)}>
        Agents and models
      </Button>
      {open &&
        createPortal(<ChooseDialog id={id} first={choices} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}

function ChooseDialog({
  id,
  first,
  onClose,
}: {
  id: string;
  first: AgentChoice[];
  onClose(): void;
}): ReactNode {
  const [choices, setChoices] = useState(first);
  const [options, setOptions] = useState<RunOptions>({});
  const verify = useAction(
    ["verifications"],
    () => api.trials.verify.$post({ json: { id, choices, ...options } }),
    onClose,
  );
  return (
    <Dialog
      title={`Verify ${id}`}
      error={verify.error}
      onSubmit={() => verify.mutate()}
      onClose={onClose}
      actions={
        <Button type="submit" kind="primary" icon={Play} busy={verify.isPending}>
          Verify
        </Button>
      }
    >
      <p className="muted">
        Each of these runs the cases with the skill and without it. One that has a verdict already is not run
        again.
      </p>
      <div className="stack">
        {choices.map((choice, index) => (
          <Choice
            key={index}
            choice={choice}
            onChange={(changed) => setChoices(choices.with(index, changed))}
          >
            {choices.length > 1 && (
              <Button
                kind="quiet"
                icon={X}
                label="Leave out"
                onClick={() => setChoices(choices.toSpliced(index, 1))}
              />
            )}
          </Choice>
        ))}
        <div>
          <Button
            icon={Plus}
            disabled={choices.length >= MOST_CHOICES}
            onClick={() => setChoices([...choices, { agent: choices.at(-1)?.agent }])}
          >
            Add another
          </Button>
        </div>
      </div>
      <MoreOptions options={options} onChange={setOptions} />
    </Dialog>
  );
}
