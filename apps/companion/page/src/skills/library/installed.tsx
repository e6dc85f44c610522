import type { InstalledSkill } from "@metier/sdk";
import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { OWN_SCOPES, type OwnScope } from "../../install/scope.tsx";
import { PlanButton } from "../../plans/plan-button.tsx";
import { useInstalled } from "../../server/reads.ts";
import { count } from "../../text/words.ts";
import { Failure } from "../../ui/notice.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Section } from "../../ui/pane.tsx";
import styles from "./audit.module.css";

const DRIFT: Record<InstalledSkill["state"], string> = {
  intact: "",
  missing: "is not on disk",
  edited: "has local edits",
  outdated: "is not the pinned version",
  unlinked: "lacks its link",
  unpinned: "is no longer in the lock file",
};

/** What each lock file pins, with the ways to update it and to make the disk agree with it. */
export function Installed(): ReactNode {
  const { data, error } = useInstalled();
  const scopes = OWN_SCOPES.filter((scope) => data?.[scope].length);
  if (!data || scopes.length === 0) return <Failure error={error} />;
  return (
    <Section title="Installed">
      <div className="card divided">
        {scopes.map((scope) => (
          <Pins key={scope} scope={scope} skills={data[scope]} />
        ))}
      </div>
    </Section>
  );
}

function Pins({ scope, skills }: { scope: OwnScope; skills: InstalledSkill[] }): ReactNode {
  const drifted = skills.filter(({ state }) => state !== "intact");
  const sources = new Set(skills.map(({ source }) => source)).size;
  return (
    <div className={styles.line}>
      <div className="stack tight">
        <strong>{scope === "project" ? "This project" : "All my projects"}</strong>
        <p className="small muted">
          {count(skills.length, "skill")} from {count(sources, "source")}
          {drifted.length === 0 && ", as pinned"}.
        </p>
        <Paged items={drifted} size={5}>
          {({ id, state }) => (
            <p key={id} className="small toned" data-tone="warn">
              {id} {DRIFT[state]}.
            </p>
          )}
        </Paged>
      </div>
      <span className="row">
        {drifted.length > 0 && <PlanButton request={{ action: "sync", scope }}>Sync</PlanButton>}
        <PlanButton icon={RefreshCw} request={{ action: "update", scope }}>
          Check for updates
        </PlanButton>
      </span>
    </div>
  );
}
