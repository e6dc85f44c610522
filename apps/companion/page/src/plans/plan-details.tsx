import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { PlanView } from "../../../src/plans.ts";
import type { PlanRequest } from "../../../src/routes/plans.ts";
import { Message } from "../text/message.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Check } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Unpromoted } from "./changes.tsx";
import { Findings } from "./findings.tsx";
import { IncomingFiles } from "./incoming-files.tsx";
import { PreviewBlocks } from "./preview.tsx";

const REPLACEABLE = ["local-edits", "name-taken"];

/** What a person has agreed to beyond the plan itself. */
export interface Consent {
  accept: string[];
  force: boolean;
  members?: boolean;
}

interface Props {
  plan: PlanView;
  request: PlanRequest;
  consent: Consent;
  onConsent(consent: Consent): void;
}

export function PlanDetails({ plan, request, consent, onConsent }: Props): ReactNode {
  const { skills, skipped, preview } = plan;
  // A blocked skill may be in both lists.
  const scanned = new Map([...skipped, ...skills].map((skill) => [skill.id, skill]));
  const flagged = [...scanned.values()]
    .filter(({ findings }) => findings?.length)
    .sort((a, b) => a.id.localeCompare(b.id));
  const leftOut = skipped.filter(({ findings }) => !findings);
  const isFromSource = ["install", "update", "sync"].includes(request.action);
  const blockedMembers = skipped.filter(({ id, findings }) => isFromSource && findings && id.includes("/"));
  const families = [...new Set(blockedMembers.map(({ id }) => id.split("/")[0]))];
  const accept = (digest: string, accepted: boolean): void =>
    onConsent({
      ...consent,
      accept: accepted ? [...consent.accept, digest] : consent.accept.filter((each) => each !== digest),
    });
  return (
    <>
      {flagged.map(({ id, findings = [], digest = "" }) => (
        <Findings
          key={id}
          id={id}
          findings={findings}
          accepted={consent.accept.includes(digest)}
          onAccept={(accepted) => accept(digest, accepted)}
        />
      ))}
      {flagged.length === 0 && skills.some(({ removed, unchanged }) => !removed && !unchanged) && (
        <p className="row toned" data-tone="good">
          <ShieldCheck /> The gate found nothing.
        </p>
      )}
      {leftOut.map(({ id, message }) => (
        <Notice key={id} tone="warn">
          <Message text={message} />
        </Notice>
      ))}
      {families.map((family) => (
        <Notice key={family} tone="warn">
          {family} and its members land together or not at all, so all of them are left out.
        </Notice>
      ))}
      {(consent.force || leftOut.some(({ code }) => REPLACEABLE.includes(code))) && (
        <Check checked={consent.force} onChange={(force) => onConsent({ ...consent, force })}>
          Replace what is there. History keeps it.
        </Check>
      )}
      {"members" in request && (
        <Check checked={consent.members ?? false} onChange={(members) => onConsent({ ...consent, members })}>
          Remove its members too
        </Check>
      )}
      {plan.unchanged && skipped.length === 0 && (
        <Notice>
          {request.action === "update" ? "Everything is up to date." : "This would change nothing."}
        </Notice>
      )}
      {request.action === "install" && <IncomingFiles plan={plan} request={request} />}
      {/* The preview of a blocked install would list files that do not land. */}
      {!(request.action === "install" && plan.blocked) && (
        <PreviewBlocks
          blocks={preview.blocks?.filter(({ kind }) => kind !== "warning" || flagged.length === 0)}
        />
      )}
      {request.action === "promote-several" &&
        skills.map(({ id }) => (
          <Disclosure key={id} summary={`What promoting ${id} approves`}>
            <Unpromoted id={id} />
          </Disclosure>
        ))}
      {request.action === "promote" && !plan.unchanged && <Unpromoted id={request.id} />}
    </>
  );
}
