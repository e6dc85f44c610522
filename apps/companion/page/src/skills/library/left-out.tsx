import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Diagnostics } from "../../plans/diagnostics.tsx";
import { PlanButton } from "../../plans/plan-button.tsx";
import { useLeftOut } from "../../server/reads.ts";
import { When } from "../../text/when.tsx";
import { capital, count } from "../../text/words.ts";
import { Notice } from "../../ui/notice.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Section } from "../../ui/pane.tsx";
import { Loaded } from "../../ui/states.tsx";

/** What the model cannot have: files that are shadowed, held back or broken, and skills that were removed. */
export function LeftOut(): ReactNode {
  return (
    <Loaded query={useLeftOut()}>
      {({ problems, removed }) => (
        <>
          <Section
            title="Left out"
            aside={
              problems.length > 0 && <span className="small muted">{count(problems.length, "file")}</span>
            }
          >
            {problems.length > 0 ? (
              <Diagnostics diagnostics={problems} />
            ) : (
              <Notice tone="good">Nothing is shadowed, held back or broken.</Notice>
            )}
          </Section>
          {removed.length > 0 && (
            <Section title="Removed">
              <div className="card divided">
                <Paged items={removed} size={10}>
                  {({ id, path, scope, removedAt }) => (
                    <div key={path} className="row">
                      <div className="grow">
                        <strong>{id}</strong>
                        <p className="small muted">
                          {capital(scope)} · removed <When time={removedAt} />
                        </p>
                      </div>
                      <PlanButton icon={Undo2} request={{ action: "revert", id, scope }}>
                        Bring back
                      </PlanButton>
                    </div>
                  )}
                </Paged>
              </div>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
