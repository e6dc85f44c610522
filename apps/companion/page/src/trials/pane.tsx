import type { Trial } from "@metier/sdk";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Improving } from "../../../src/trials/improvements.ts";
import type { Verification } from "../../../src/trials/verifications.ts";
import { skillUrl } from "../navigation/skill-url.ts";
import { isRefused, useCases } from "../server/reads.ts";
import { UnavailableSkill } from "../skills/skill/unavailable.tsx";
import { Badge } from "../ui/badge.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Bar, Page, Scroll } from "../ui/pane.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Cases } from "./cases/cases.tsx";
import { Decision } from "./decision.tsx";
import { Evidence } from "./evidence/evidence.tsx";
import { Improve } from "./improve/improve.tsx";
import { TABS, trialUrl } from "./trial-url.ts";

interface Props {
  id: string;
  /** Any skill can be verified, but only a trial waits for a decision. */
  trial?: Trial;
  verification?: Verification;
  improving?: Improving;
}

export function TrialPane({ id, trial, verification, improving }: Props): ReactNode {
  const [params] = useSearchParams();
  const open = TABS.find((name) => name === params.get("tab")) ?? "evidence";
  const suite = useCases(id);
  // Work on a skill that has gone can still be stopped.
  const isGone = !trial && isRefused(suite) && !verification?.running && !improving?.running;
  const tabs = TABS.map((name) => ({
    name,
    href: trialUrl(id, name),
    size: name === "cases" ? suite.data?.cases : undefined,
  }));
  return (
    <>
      <Bar title={id} back="/trials" beside={trial && <Badge tone="accent">Trial</Badge>}>
        {!isGone && (
          <LinkButton kind="quiet" icon={BookOpen} href={skillUrl(id)}>
            Open skill
          </LinkButton>
        )}
        {trial && <Decision id={id} verdict={trial.verdict} onDecided={() => navigate("/trials")} />}
      </Bar>
      <Scroll label="Evidence" ref={takeFocusFromLink}>
        {isGone ? (
          <UnavailableSkill id={id} reason={suite.error?.message} />
        ) : (
          <Page>
            <Tabs label="Parts of the trial" tabs={tabs} open={open} />
            {open === "evidence" && <Evidence id={id} isTrial={Boolean(trial)} verification={verification} />}
            {open === "cases" && <Cases id={id} />}
            {open === "improve" && <Improve id={id} improving={improving} />}
          </Page>
        )}
      </Scroll>
    </>
  );
}

/** Otherwise the rest of the inbox would lie between a trial that is picked and its buttons. */
function takeFocusFromLink(region: HTMLElement | null): void {
  if (document.activeElement instanceof HTMLAnchorElement) region?.focus();
}
