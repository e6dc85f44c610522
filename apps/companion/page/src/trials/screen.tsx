import type { Trial } from "@metier/sdk";
import { FlaskConical, Inbox } from "lucide-react";
import type { ReactNode } from "react";
import type { Improving } from "../../../src/trials/improvements.ts";
import type { Verification } from "../../../src/trials/verifications.ts";
import { useImprovements, useTrials, useVerifications } from "../server/reads.ts";
import { count, number } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Paged } from "../ui/paged.tsx";
import { Bar, Pick, Scroll, Split } from "../ui/pane.tsx";
import { VerdictBadge } from "../ui/skill-badges.tsx";
import { Empty, Loaded, Spinner } from "../ui/states.tsx";
import { TrialPane } from "./pane.tsx";
import { trialUrl } from "./trial-url.ts";

export function TrialsScreen({ id }: { id?: string }): ReactNode {
  const query = useTrials();
  const verifications = useVerifications().data?.verifications ?? [];
  const improvements = useImprovements().data?.improvements ?? [];
  const trials = query.data?.trials.toSorted((a, b) => readiness(b) - readiness(a)) ?? [];
  const verificationOf = (skill: string) => verifications.find((each) => each.id === skill);
  const improvingOf = (skill: string) => improvements.find((each) => each.id === skill);
  const activityOf = (skill: string) => activity(skill, verificationOf(skill), improvingOf(skill));
  const others = [...new Set([...verifications, ...improvements].map((each) => each.id))]
    .filter((skill) => !trials.some((trial) => trial.id === skill))
    .flatMap((skill) => activityOf(skill) ?? []);
  const list = (
    <>
      <Bar title="Trials" />
      <Scroll label="Inbox">
        {others.map((other) => (
          <Pick key={other.id} href={other.href} current={other.id === id}>
            <span className="row">
              <strong className="grow clip">{other.id}</strong>
              {other.badge}
            </span>
          </Pick>
        ))}
        <Loaded query={query}>
          {() =>
            trials.length + others.length === 0 ? (
              <Empty icon={Inbox} title="All decided">
                No skill waits for you.
              </Empty>
            ) : (
              <Paged items={trials}>
                {(trial) => (
                  <TrialLine
                    key={trial.path}
                    trial={trial}
                    activity={activityOf(trial.id)}
                    current={trial.id === id}
                  />
                )}
              </Paged>
            )
          }
        </Loaded>
      </Scroll>
    </>
  );
  return (
    <Split list={list} picked={Boolean(id)}>
      <Loaded query={query}>
        {() =>
          id ? (
            <TrialPane
              key={id}
              id={id}
              trial={trials.find((trial) => trial.id === id)}
              verification={verificationOf(id)}
              improving={improvingOf(id)}
            />
          ) : (
            <Introduction trials={trials} />
          )
        }
      </Loaded>
    </Split>
  );
}

/** The inbox starts with what can be decided, then what can be verified. */
function readiness({ verdict, cases }: Trial): number {
  if (verdict && !verdict.stale) return 2;
  return cases > 0 ? 1 : 0;
}

function Introduction({ trials }: { trials: Trial[] }): ReactNode {
  const [first] = trials;
  return (
    <Empty
      icon={FlaskConical}
      title={first ? `${count(trials.length, "trial")} to decide` : "Skills earn their place here"}
      actions={
        first ? (
          <LinkButton kind="primary" href={`/trials/${first.id}`}>
            Open the first
          </LinkButton>
        ) : (
          <LinkButton href="/skills">Pick any skill to verify</LinkButton>
        )
      }
    >
      What the agent writes, and what you install, is a trial until you promote it. Verifying runs its cases
      with it and without it, so that you can decide on evidence.
    </Empty>
  );
}

function TrialLine({
  trial,
  activity,
  current,
}: {
  trial: Trial;
  activity?: Activity;
  current: boolean;
}): ReactNode {
  const { id, description, cases, problem, verdict } = trial;
  return (
    <Pick href={activity?.href ?? `/trials/${id}`} current={current}>
      <strong className="clip">{id}</strong>
      <span className="small muted clip">{description}</span>
      <span className="row small muted">
        <span className="grow clip">
          {problem ? "Broken cases" : cases > 0 ? count(cases, "case") : "No cases"}
        </span>
        {activity ? activity.badge : verdict ? <VerdictBadge verdict={verdict} /> : <Badge>Unverified</Badge>}
      </span>
    </Pick>
  );
}

type Activity = { id: string; href: string; badge: ReactNode };

/** What goes on with a skill, or waits to be landed. */
function activity(id: string, verification?: Verification, improving?: Improving): Activity | undefined {
  const busy = (text: string): ReactNode => (
    <Badge tone="accent">
      <Spinner />
      {text}
    </Badge>
  );
  if (verification?.running) {
    const { runs, setup } = verification;
    const badge = busy(setup ? `${number(runs.length)} of ${count(setup.total, "run")}` : "Starting");
    return { id, href: trialUrl(id, "evidence"), badge };
  }
  const href = trialUrl(id, "improve");
  if (improving?.running) return { id, href, badge: busy("Improving") };
  if (improving?.preview && !improving.landed)
    return { id, href, badge: <Badge tone="good">Edits to land</Badge> };
  return undefined;
}
