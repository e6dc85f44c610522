import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { PlanView } from "../../../src/plans.ts";
import type { PlanRequest } from "../../../src/routes/plans.ts";
import { answerTo, api } from "../server/client.ts";
import { Badge } from "../ui/badge.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Failure } from "../ui/notice.tsx";
import { Paged } from "../ui/paged.tsx";
import { Diff } from "../viewers/diff.tsx";
import { FileSummary } from "./file-summary.tsx";

interface Props {
  plan: PlanView;
  request: Extract<PlanRequest, { action: "install" }>;
}

/** Every file of an install, to be read before consent. */
export function IncomingFiles({ plan, request }: Props): ReactNode {
  // A plan drops the blocked skills if others pass. They must be readable to be accepted, so they get their own.
  const dropped = request.skills.filter(
    (root) => !plan.blocked && plan.skipped.some(({ id, findings }) => findings && id.split("/")[0] === root),
  );
  const theirs = { ...request, skills: dropped, force: true };
  const { data, error } = useQuery({
    queryKey: ["blocked-files", theirs],
    queryFn: () => answerTo(api.plans.$post({ json: theirs })),
    enabled: dropped.length > 0,
    gcTime: 0,
  });
  const filesOf = (skills: PlanView["skills"], lands: boolean) =>
    skills.flatMap(({ id, files, blocked }) =>
      files.map((file) => ({ ...file, blocked, lands, path: `${id}/${file.path}` })),
    );
  const files = [
    ...filesOf(dropped.length > 0 && data ? data.skills : [], false),
    ...filesOf(plan.skills, !plan.blocked),
  ];
  return (
    <>
      <Failure error={error} />
      {files.length > 0 && (
        <section className="card divided" aria-label="Files">
          <h3>Files</h3>
          <Paged items={files}>
            {(file) => (
              <Disclosure
                key={file.path}
                summary={
                  <FileSummary {...file}>
                    {file.blocked && <Badge tone="bad">Blocked</Badge>}
                    {!file.lands && <Badge tone="warn">Left out</Badge>}
                  </FileSummary>
                }
              >
                <Diff patch={file.patch} />
              </Disclosure>
            )}
          </Paged>
        </section>
      )}
    </>
  );
}
