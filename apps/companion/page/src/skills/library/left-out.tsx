import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { skillUrl } from "../../navigation/skill-url.ts";
import { Diagnostics } from "../../plans/diagnostics.tsx";
import { PlanButton } from "../../plans/plan-button.tsx";
import { BRING_BACK } from "../../plans/plan-dialog.tsx";
import { useLeftOut } from "../../server/reads.ts";
import { When } from "../../text/when.tsx";
import { capital, count } from "../../text/words.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Bar, Page, Scroll, Section } from "../../ui/pane.tsx";
import { Loaded } from "../../ui/states.tsx";
import { FileFix, fileUrl } from "./file-fix.tsx";

/** `LeftOut` by itself, for the links that promise it: in the overview it lies far below the audit. */
export function LeftOutPane(): ReactNode {
  return (
    <>
      <Bar title="Not in the library" back="/skills" />
      <Scroll label="Not in the library">
        <Page>
          <LeftOut />
        </Page>
      </Scroll>
    </>
  );
}

/** What the model cannot have: files that are shadowed, held back or broken, and skills that were removed. */
export function LeftOut(): ReactNode {
  return (
    <Loaded query={useLeftOut()}>
      {({ problems, removed, files }) => (
        <>
          <Section
            title="Left out"
            aside={
              problems.length > 0 && <span className="small muted">{count(problems.length, "file")}</span>
            }
          >
            {problems.length > 0 ? (
              <Diagnostics
                diagnostics={problems}
                actions={(problem) => {
                  const file = files.find(({ path }) => path === problem.path);
                  return (
                    <>
                      <FileFix problem={problem} files={files} />
                      {file && <LinkButton href={fileUrl(file)}>Open</LinkButton>}
                    </>
                  );
                }}
              />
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
                        <Link href={skillUrl(id, { scope, at: path })}>{id}</Link>
                        <p className="small muted">
                          {capital(scope)} · removed <When time={removedAt} />
                        </p>
                      </div>
                      <PlanButton
                        icon={Undo2}
                        request={{ action: "revert", id, scope, at: path }}
                        words={BRING_BACK}
                      >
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
