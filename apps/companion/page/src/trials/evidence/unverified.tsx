import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../../server/reads.ts";
import { count } from "../../text/words.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Empty } from "../../ui/states.tsx";
import { trialUrl } from "../trial-url.ts";
import { ChooseButton, DraftButton, VerifyButton } from "./buttons.tsx";

interface Props {
  id: string;
  cases: number;
  /** There are runs to go on from. */
  isBegun: boolean;
}

/** The next step for a skill that has no verdict: a model or an agent, then cases, then their runs. */
export function Unverified({ id, cases, isBegun }: Props): ReactNode {
  const agents = useAgents().data?.agents;
  if (!agents) return null;
  const agent = agents.find(({ ready }) => ready);
  if (!agent)
    return (
      <Step
        title="Verifying needs a model"
        actions={
          <LinkButton kind="primary" href="/settings">
            Choose a model
          </LinkButton>
        }
      >
        It does each of the skill's cases with the skill and without it. Claude Code or Codex would do too,
        and neither is installed.
      </Step>
    );
  if (cases === 0)
    return (
      <Step
        title="It has no cases yet"
        actions={
          <>
            <DraftButton id={id} kind="primary">
              Draft cases
            </DraftButton>
            <LinkButton href={trialUrl(id, "cases")}>Write your own</LinkButton>
          </>
        }
      >
        A case is a task, and a way to check its result. The model can draft some for you to review.
      </Step>
    );
  const choice = { agent: agent.name };
  const choose = <ChooseButton id={id} choices={[choice]} />;
  if (isBegun) return <div>{choose}</div>;
  const actions = (
    <>
      <VerifyButton id={id} choice={choice} kind="primary">
        {agent.name === "metier" ? "Verify" : `Verify on ${agent.title}`}
      </VerifyButton>
      {choose}
    </>
  );
  return (
    <Step title="Does it help?" actions={actions}>
      Verifying runs its {count(cases, "case")} with it and without it, and compares the results. It spends
      tokens, and changes no skill.
    </Step>
  );
}

function Step(props: { title: string; actions: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="card">
      <Empty icon={FlaskConical} {...props} />
    </div>
  );
}
