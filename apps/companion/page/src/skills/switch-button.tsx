import { Eye, EyeOff } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { count } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { toast, toastError } from "../ui/toasts.tsx";

interface Props extends Pick<ComponentProps<typeof Button>, "kind"> {
  ids: string[];
  /** What they are to become. */
  enabled: boolean;
}

/** Enables or disables several skills at once. */
export function SwitchButton({ ids, enabled, kind }: Props): ReactNode {
  const turn = useAction(["skills"], (json: { ids: string[]; enabled: boolean }) =>
    api.skills["switch-several"].$post({ json }),
  );
  const onClick = (): void => {
    // The button is often gone by the time that this ends, and then `mutate` would call nothing back.
    turn
      .mutateAsync({ ids, enabled })
      .then(
        ({ failures }) =>
          toast(
            [
              `${enabled ? "Enabled" : "Disabled"} ${count(ids.length - failures.length, "skill")}.`,
              ...failures.slice(0, 1),
            ].join(" "),
          ),
        toastError,
      );
  };
  return (
    <Button kind={kind} icon={enabled ? Eye : EyeOff} busy={turn.isPending} onClick={onClick}>
      {enabled ? "Enable" : "Disable"}
      {ids.length > 1 && ` ${ids.length}`}
    </Button>
  );
}
