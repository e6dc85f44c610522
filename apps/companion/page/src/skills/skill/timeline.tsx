import type { SkillHistory, VersionInfo } from "@metier/sdk";
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useChoice } from "../../navigation/skill-url.ts";
import { Changes } from "../../plans/changes.tsx";
import { PlanButton } from "../../plans/plan-button.tsx";
import { BRING_BACK } from "../../plans/plan-dialog.tsx";
import { useHistory } from "../../server/reads.ts";
import { When } from "../../text/when.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Paged } from "../../ui/paged.tsx";
import { VerdictBadge } from "../../ui/skill-badges.tsx";
import { Loaded } from "../../ui/states.tsx";
import styles from "./timeline.module.css";

const WRITERS = {
  user: "Edited by you",
  agent: "Written by the agent",
  install: "Installed",
  ledger: "Learned",
};

/** A skill's versions, the latest first, each with what it changed. */
export function Timeline({ id }: { id: string }): ReactNode {
  const choice = useChoice();
  return (
    <Loaded query={useHistory(id, choice)}>
      {(history) => {
        const { versions, unrecorded } = history;
        if (versions.length === 0)
          return (
            <p className="muted">
              History begins when this skill is first loaded or changed. From then on, every version is kept.
            </p>
          );
        return (
          <div className={styles.timeline}>
            {unrecorded && (
              <div className={styles.entry} data-tone="warn">
                <Disclosure
                  startsOpen
                  summary={
                    <>
                      <strong className="grow">Changed on disk</strong>
                      <span className="small muted">not yet a version</span>
                    </>
                  }
                >
                  <Changes
                    id={id}
                    choice={{ ...choice, scope: history.scope }}
                    from={versions.at(-1)?.version}
                  />
                </Disclosure>
              </div>
            )}
            <Paged items={versions.toReversed()}>
              {(version, index) => (
                <Entry
                  key={version.version}
                  history={history}
                  info={version}
                  current={index === 0 && !unrecorded}
                />
              )}
            </Paged>
          </div>
        );
      }}
    </Loaded>
  );
}

function Entry({
  history,
  info,
  current,
}: {
  history: SkillHistory;
  info: VersionInfo;
  current: boolean;
}): ReactNode {
  const { id, scope, present, versions } = history;
  const choice = { ...useChoice(), scope };
  const { version, status, removed, createdAt, source, commit, evidence, accepted } = info;
  const summary = (
    <>
      <code className="muted fixed">v{version}</code>
      <span className="row wrap grow">
        <strong>
          {describeVersion(
            info,
            versions.find((each) => each.version === version - 1),
          )}
        </strong>
        {!removed && status === "trial" && <Badge tone="accent">Trial</Badge>}
        {evidence === null ? <Badge>Unverified</Badge> : <VerdictBadge verdict={evidence} />}
        {accepted && <Badge tone="warn">Block accepted</Badge>}
        {current && !removed && <Badge>Current</Badge>}
      </span>
      <span className="small muted fixed">
        <When time={createdAt} />
      </span>
    </>
  );
  return (
    <div className={styles.entry} data-tone={removed ? "bad" : status === "trial" ? "accent" : "good"}>
      <Disclosure startsOpen={current && !removed} summary={summary}>
        {source && (
          <p className="small muted">
            From <code>{commit ? `${source}#${commit.slice(0, 7)}` : source}</code>
          </p>
        )}
        {!current && !removed && (
          <div>
            <PlanButton
              icon={Undo2}
              request={{ action: "revert", id, ...choice, to: version }}
              words={present ? undefined : BRING_BACK}
            >
              {present ? "Revert to" : "Bring back"} version {version}
            </PlanButton>
          </div>
        )}
        <Changes id={id} choice={choice} to={version} />
      </Disclosure>
    </div>
  );
}

function describeVersion(
  { action, author, version, removed, restored }: VersionInfo,
  before?: VersionInfo,
): string {
  switch (action) {
    case "edit":
      return removed ? "Deleted on disk" : version === 1 ? "Found on disk" : "Edited on disk";
    case "write":
      return WRITERS[author];
    case "install":
      return "Installed";
    case "update":
      return "Updated from its source";
    case "sync":
      return "Synced with the lock file";
    case "promote":
      return "Promoted";
    case "revert":
      if (restored && before?.removed) return `Brought back version ${restored}`;
      return restored ? `Reverted to version ${restored}` : "Reverted to before it existed";
    case "remove":
      return "Removed";
  }
}
