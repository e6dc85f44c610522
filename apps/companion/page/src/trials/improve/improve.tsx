import type { ReactNode } from "react";
import type { Improving } from "../../../../src/trials/improvements.ts";
import { api } from "../../server/client.ts";
import { Message } from "../../text/message.tsx";
import { count } from "../../text/words.ts";
import { Notice } from "../../ui/notice.tsx";
import { DraftButton } from "../evidence/buttons.tsx";
import { Running } from "../running.tsx";
import { Outcome } from "./outcome.tsx";
import { Rounds } from "./rounds.tsx";
import { Start } from "./start.tsx";

/** Turns a skill's failures into edits, and offers those that hold up on cases that the editor never saw. */
export function Improve({ id, improving }: { id: string; improving?: Improving }): ReactNode {
  if (!improving) return <Start id={id} />;
  const { running, result, problem, rounds, startScore } = improving;
  if (result)
    return (
      <>
        <Outcome {...improving} result={result} />
        <Start id={id} last={improving} />
      </>
    );
  return (
    <>
      {running && <Progress {...improving} />}
      {problem && (
        <Notice
          tone={problem.code === "interrupted" ? "plain" : "warn"}
          role="alert"
          action={problem.code === "too-few-cases" && <DraftButton id={id}>Draft cases</DraftButton>}
        >
          <Message text={problem.message} />
        </Notice>
      )}
      <Rounds startScore={startScore} rounds={rounds} />
      {!running && <Start id={id} last={improving} />}
    </>
  );
}

function Progress({ id, setup, step, tokens }: Improving): ReactNode {
  const { done = 0, total = 1 } = step?.type === "run" ? step : {};
  return (
    <Running
      title="Improving"
      status={
        step ? `${stepName(step, setup?.maxRounds)} · ${count(tokens, "token")}` : "Splitting the cases…"
      }
      done={done}
      total={total}
      note={setup && `It works on ${count(setup.working, "case")} and holds out ${setup.heldOut}.`}
      onStop={() => api.trials.improve.stop.$post({ json: { id } })}
    />
  );
}

function stepName(step: NonNullable<Improving["step"]>, maxRounds = 0): string {
  const round = `Round ${step.round} of at most ${maxRounds}`;
  if (step.type === "editing") return `${round}: asking the editor`;
  const stage = step.round === "held-out" ? "Held-out cases" : step.round === 0 ? "As it is" : round;
  return `${stage}: ${step.done} of ${count(step.total, "run")}`;
}
