import { type ComponentProps, type ReactNode, useState } from "react";
import { createPortal } from "react-dom";
import { Button } from "../ui/button.tsx";
import { PlanDialog } from "./plan-dialog.tsx";

type Props = ComponentProps<typeof Button> & Omit<ComponentProps<typeof PlanDialog>, "onClose">;

/** Opens the plan of a change. */
export function PlanButton({ request, words, onApplied, ...button }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {/* Out of the button's place, so that it inherits no styles from there. */}
      {open &&
        createPortal(
          <PlanDialog request={request} words={words} onApplied={onApplied} onClose={() => setOpen(false)} />,
          document.body,
        )}
    </>
  );
}
