import { Check, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { PlanButton } from "../../plans/plan-button.tsx";
import { number } from "../../text/words.ts";
import { Button } from "../../ui/button.tsx";
import { SwitchButton } from "../switch-button.tsx";
import type { Listed } from "./filters.ts";
import styles from "./finder.module.css";

interface Props {
  selected: Listed[];
  onAll(): void;
  onDone(): void;
}

/** What can be done to the selected skills. Each button counts those that it applies to. */
export function Selection({ selected, onAll, onDone }: Props): ReactNode {
  const ids = (test: (skill: Listed) => boolean): string[] => selected.filter(test).map(({ id }) => id);
  const [on, off] = [ids(({ enabled }) => enabled), ids(({ enabled }) => !enabled)];
  const trials = ids(({ status }) => status === "trial");
  const removable = ids(({ scope }) => scope !== "bundled");
  const counted = (verb: string, { length }: string[]): string =>
    selected.length > 1 ? `${verb} ${length}` : verb;
  return (
    <section className={styles.selection} aria-label="Selected skills">
      <div className="row">
        <span className="grow small muted" role="status">
          {number(selected.length)} selected
        </span>
        <Button kind="quiet" onClick={onAll}>
          All shown
        </Button>
        <Button kind="quiet" onClick={onDone}>
          Done
        </Button>
      </div>
      {selected.length > 0 && (
        <div className="row wrap">
          {on.length > 0 && <SwitchButton ids={on} enabled={false} />}
          {off.length > 0 && <SwitchButton ids={off} enabled />}
          {trials.length > 0 && (
            <PlanButton icon={Check} request={{ action: "promote-several", ids: trials }}>
              {counted("Promote", trials)}
            </PlanButton>
          )}
          {removable.length > 0 && (
            <PlanButton
              icon={Trash2}
              request={{ action: "remove-several", ids: removable }}
              onApplied={onDone}
            >
              {counted("Remove", removable)}
            </PlanButton>
          )}
        </div>
      )}
    </section>
  );
}
