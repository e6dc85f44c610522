import type { AgentChoice, ReportFormat, Verdict } from "@metier/sdk";
import { Download, GitCommitHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../../server/action.ts";
import { api } from "../../server/client.ts";
import { useSkill } from "../../server/reads.ts";
import { Path } from "../../text/path.tsx";
import { Button } from "../../ui/button.tsx";
import { Failure } from "../../ui/notice.tsx";
import { ChooseButton, VerifyButton } from "./buttons.tsx";

const EXPORTS = {
  markdown: { name: "Markdown", extension: "md", about: "For a pull request" },
  html: { name: "HTML", extension: "html", about: "One page, with every transcript" },
};

/** What can be done with a verdict that holds. `all` has those on the other agents and models too. */
export function Actions({ verdict, all }: { verdict: Verdict; all: Verdict[] }): ReactNode {
  const { id, verdictId, outcome, recordedIn } = verdict;
  const scope = useSkill(id).data?.scope;
  const isShared = scope === "project" || scope === "extra";
  const record = useAction(["history"], () => api.trials.record.$post({ json: { id, verdictId } }));
  const report = useAction([], (format: ReportFormat) => api.trials.report.$get({ query: { id, format } }));
  const download = (format: ReportFormat): void =>
    report.mutate(format, {
      onSuccess: ({ text }) => save(`${id.replaceAll("/", "-")}-verdict.${EXPORTS[format].extension}`, text),
    });
  return (
    <>
      <div className="row wrap">
        <VerifyButton id={id} choice={choiceOf(verdict)} force>
          Verify again
        </VerifyButton>
        <ChooseButton id={id} choices={all.map(choiceOf)} />
        <span className="grow" />
        {outcome === "measured" && !recordedIn && isShared && (
          <Button
            kind="quiet"
            icon={GitCommitHorizontal}
            title="Adds the verdict to .metier/evidence, for your team and CI"
            busy={record.isPending}
            onClick={() => record.mutate()}
          >
            Record
          </Button>
        )}
        {(["markdown", "html"] as const).map((format) => (
          <Button
            key={format}
            kind="quiet"
            icon={Download}
            title={EXPORTS[format].about}
            onClick={() => download(format)}
          >
            <span className="unseen">Export as </span>
            {EXPORTS[format].name}
          </Button>
        ))}
      </div>
      {recordedIn && (
        <p className="small muted" role="status">
          Recorded in <Path path={recordedIn} />. {outcome === "measured" && "Commit that with the skill."}
        </p>
      )}
      <Failure error={record.error ?? report.error} />
    </>
  );
}

/** The choice that asks a verdict's agent and model again. Another agent's model is named `<agent>:<model>`. */
function choiceOf({ agent = "metier", model }: Verdict): AgentChoice {
  const name = agent === "metier" ? model : model?.slice(agent.length + 1);
  return { agent, model: name && name !== "default" ? name : undefined };
}

function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
