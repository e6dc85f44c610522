import { Check, Equal, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Improving } from "../../../../src/trials/improvements.ts";
import { PlanButton } from "../../plans/plan-button.tsx";
import { PreviewBlocks } from "../../plans/preview.tsx";
import { Message } from "../../text/message.tsx";
import { count, number, percent, points } from "../../text/words.ts";
import { Figure, Figures } from "../../ui/figures.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Section } from "../../ui/pane.tsx";
import { Chart, runsOf } from "../evidence/chart.tsx";
import { Criteria } from "../evidence/criteria.tsx";
import { Headline } from "../evidence/report.tsx";
import { Rounds } from "./rounds.tsx";

type Result = NonNullable<Improving["result"]>;

/** What an attempt came to: the edits, and the held-out evidence for them. */
export function Outcome({ id, result, preview, landed }: Improving & { result: Result }): ReactNode {
  const { reasons, warnings, rounds, working, report, model, editor, tokens, unfinished } = result;
  const title = landed ? "The edits are on trial" : preview ? "The edits held up" : "No edit is offered";
  const land = !landed && (
    <PlanButton kind="primary" icon={Check} request={{ action: "land-improvement", id }}>
      Land as a trial
    </PlanButton>
  );
  return (
    <>
      <div className="stack">
        <Headline
          tone={preview ? "good" : unfinished ? "warn" : "plain"}
          icon={preview ? TrendingUp : Equal}
          title={title}
          reasons={reasons}
        />
        <Totals {...result} />
        {warnings.length > 0 && (
          <Notice>
            <Message text={warnings.join("\n")} />
          </Notice>
        )}
      </div>
      {preview && (
        <Section title="The edits" aside={land}>
          <PreviewBlocks blocks={preview.blocks?.filter(({ kind }) => kind !== "text")} />
        </Section>
      )}
      <div className="stack">
        <Rounds startScore={working.before} rounds={rounds} />
        {report && (
          <>
            <Chart
              title="Held-out cases"
              cases={report.cases}
              repeats={Math.max(...report.cases.map(({ candidate }) => candidate.runs.length))}
              runs={runsOf(report.cases)}
            />
            <Criteria criteria={report.criteria} />
          </>
        )}
        <p className="small muted">
          Run on {model}, edited by {editor}, for {count(tokens, "token")}.
        </p>
      </div>
    </>
  );
}

function Totals({ heldOut, working, report, triggers, size }: Result): ReactNode {
  const change = (...rates: (number | null)[]): string =>
    rates.every((rate) => rate === null)
      ? "–"
      : rates.map((rate) => (rate === null ? "–" : percent(rate))).join(" → ");
  const interval = report && `${points(report.gain.low)} to ${points(report.gain.high)}, at 80%`;
  return (
    <Figures>
      <Figure label={`${heldOut.cases} held out`} note={interval ?? "no edit got as far"}>
        {change(heldOut.before, heldOut.after)}
      </Figure>
      <Figure label={`${working.cases} worked on`} note="seen by the editor">
        {change(working.before, working.after)}
      </Figure>
      {triggers && (
        <Figure
          label="Held-out recall"
          note={`precision ${change(triggers.before.precision, triggers.after.precision)}`}
        >
          {change(triggers.before.recall, triggers.after.recall)}
        </Figure>
      )}
      <Figure label="Characters" note={`it had ${number(size.before)}`}>
        {number(size.after)}
      </Figure>
    </Figures>
  );
}
