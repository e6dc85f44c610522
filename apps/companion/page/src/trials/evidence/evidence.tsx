import { type ReactNode, useState } from "react";
import type { Verification } from "../../../../src/trials/verifications.ts";
import { Unpromoted } from "../../plans/changes.tsx";
import { type Read, useCases, useVerdict } from "../../server/reads.ts";
import { Message } from "../../text/message.tsx";
import { When } from "../../text/when.tsx";
import { LinkButton } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Section } from "../../ui/pane.tsx";
import { Loaded } from "../../ui/states.tsx";
import { trialUrl } from "../trial-url.ts";
import { Actions } from "./actions.tsx";
import { Kept, Progress } from "./progress.tsx";
import { Report } from "./report.tsx";
import { SideBySide } from "./side-by-side.tsx";
import { Unverified } from "./unverified.tsx";

interface Props {
  id: string;
  isTrial: boolean;
  verification?: Verification;
}

/** What is known of a skill as it is on disk, and the next step towards knowing more. */
export function Evidence({ id, isTrial, verification }: Props): ReactNode {
  const query = useVerdict(id);
  return (
    <>
      {/* Stop is there even if the skill can no longer be read. */}
      {verification?.running ? (
        <Progress verification={verification} />
      ) : (
        <Loaded query={query}>
          {(found) => <Verdicts id={id} failures={verification?.failures} {...found} />}
        </Loaded>
      )}
      {isTrial && (
        <Section title="What is on trial">
          <Unpromoted id={id} />
        </Section>
      )}
    </>
  );
}

type Found = Read<typeof useVerdict> & { id: string; failures?: Verification["failures"] };

function Verdicts({ id, verdict, others, unfinished, failures = [] }: Found): ReactNode {
  const suite = useCases(id).data;
  const [picked, setPicked] = useState<string>();
  const fresh = verdict && !verdict.stale ? [verdict, ...others] : [];
  const shown = fresh.find(({ verdictId }) => verdictId === picked) ?? fresh[0];
  // The person who pressed Stop knows why there is no verdict.
  const told = suite?.problem ? [] : failures.filter(({ code }) => code !== "interrupted");
  return (
    <>
      {suite?.problem && (
        <Notice
          tone="warn"
          role="alert"
          action={<LinkButton href={trialUrl(id, "cases")}>Open its cases</LinkButton>}
        >
          <Message text={suite.problem} />
        </Notice>
      )}
      {told.map(({ model, message }, index) => (
        <Notice key={index} tone="warn" role="alert">
          <Message
            text={`The last verification${model ? ` on ${model}` : ""} came to no verdict. ${message.replace(/^No verdict: /, "")}`}
          />
        </Notice>
      ))}
      {unfinished.map((kept) => (
        <Kept key={kept.verdictId} id={id} kept={kept} startsOpen={!shown} />
      ))}
      {shown && fresh.length > 1 && (
        <SideBySide verdicts={fresh} shown={shown.verdictId} onPick={setPicked} />
      )}
      {shown ? (
        <Report key={shown.verdictId} verdict={shown} actions={<Actions verdict={shown} all={fresh} />} />
      ) : (
        suite && !suite.problem && <Unverified id={id} cases={suite.cases} isBegun={unfinished.length > 0} />
      )}
      {verdict?.stale && (
        <Disclosure
          summary={
            <span className="muted">
              The verdict from <When time={verdict.createdAt} /> is stale: it was for another text, baseline
              or cases.
            </span>
          }
        >
          <Report verdict={verdict} />
        </Disclosure>
      )}
    </>
  );
}
