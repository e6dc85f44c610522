import type { Trial } from "@metier/sdk";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Verification } from "../../../src/trials/verifications.ts";
import { skillUrl } from "../navigation/skill-url.ts";
import { Unpromoted } from "../plans/changes.tsx";
import { useCases, useVerdict } from "../server/reads.ts";
import { Message } from "../text/message.tsx";
import { Badge } from "../ui/badge.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Bar, Page, Scroll, Section } from "../ui/pane.tsx";
import { Loaded } from "../ui/states.tsx";
import { Decision } from "./decision.tsx";
import { Progress } from "./progress.tsx";
import { Report } from "./report.tsx";
import { Unverified } from "./unverified.tsx";

interface Props {
  id: string;
  /** Any skill can be verified, but only a trial waits for a decision. */
  trial?: Trial;
  verification?: Verification;
}

export function TrialPane({ id, trial, verification }: Props): ReactNode {
  const query = useVerdict(id);
  const suite = useCases(id).data;
  const problem =
    suite?.problem ??
    (verification?.problem && `The last verification came to no verdict. ${verification.problem}`);
  return (
    <>
      <Bar title={id} back="/trials" beside={trial && <Badge tone="accent">Trial</Badge>}>
        <LinkButton kind="quiet" icon={BookOpen} href={skillUrl(id)}>
          Open skill
        </LinkButton>
        {trial && <Decision id={id} verdict={trial.verdict} onDecided={() => navigate("/trials")} />}
      </Bar>
      <Scroll label="Evidence" ref={takeFocusFromLink}>
        <Loaded query={query}>
          {({ verdict }) => (
            <Page>
              {problem && (
                <Notice
                  tone="warn"
                  role="alert"
                  action={
                    suite?.problem && (
                      <LinkButton href={skillUrl(id, { tab: "files" })}>Open its files</LinkButton>
                    )
                  }
                >
                  <Message text={problem} />
                </Notice>
              )}
              {verification?.running ? (
                <Progress verification={verification} />
              ) : verdict ? (
                <Report verdict={verdict} />
              ) : (
                suite &&
                !suite.problem && (
                  <Unverified id={id} cases={suite.cases} begun={Boolean(verification?.runs.length)} />
                )
              )}
              {trial && (
                <Section title="What is on trial">
                  <Unpromoted id={id} />
                </Section>
              )}
            </Page>
          )}
        </Loaded>
      </Scroll>
    </>
  );
}

/** Otherwise the rest of the inbox would lie between a trial that is picked and its buttons. */
function takeFocusFromLink(region: HTMLElement | null): void {
  if (document.activeElement instanceof HTMLAnchorElement) region?.focus();
}
