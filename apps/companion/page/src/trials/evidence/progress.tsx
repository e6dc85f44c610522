import type { Unfinished } from "@metier/sdk";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Verification } from "../../../../src/trials/verifications.ts";
import { useAction } from "../../server/action.ts";
import { api } from "../../server/client.ts";
import { When } from "../../text/when.tsx";
import { count, number } from "../../text/words.ts";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Meter } from "../../ui/figures.tsx";
import { Failure } from "../../ui/notice.tsx";
import { Running } from "../running.tsx";
import { Chart } from "./chart.tsx";

export function Progress({ verification }: { verification: Verification }): ReactNode {
  const { id, setup, runs, tokens, choices } = verification;
  const turn = Math.min(choices.done + 1, choices.total);
  return (
    <>
      <Running
        title={choices.total > 1 ? `Verifying on ${turn} of ${choices.total}` : "Verifying"}
        status={
          setup
            ? `${number(runs.length)} of ${count(setup.total, "run")} · ${count(tokens, "token")} · ${setup.model}`
            : "Preparing the two arms…"
        }
        done={runs.length}
        total={setup?.total ?? 1}
        note={setup?.stopsEarly ? "It ends sooner if a round settles the answer." : undefined}
        onStop={() => api.trials.stop.$post({ json: { id } })}
      />
      {setup && <Chart {...setup} runs={runs} />}
    </>
  );
}

/** The runs of a verification that has no verdict, begun here or in a terminal. */
export function Kept({
  id,
  kept,
  startsOpen,
}: {
  id: string;
  kept: Unfinished;
  startsOpen: boolean;
}): ReactNode {
  const { verdictId, model, runs, total, startedAt, options } = kept;
  const resume = useAction(["verifications"], () => api.trials.resume.$post({ json: { id, verdictId } }));
  return (
    <div className="card padded stack">
      <div className="row wrap">
        <div className="grow stack tight">
          <h3>
            {number(runs.length)} of {count(total, "run")} are kept
          </h3>
          <p className="small muted">
            Begun <When time={startedAt} /> on {model}
            {options.base && `, against ${options.base}`}
            {options.network && ", with the network"}
            {options.unsandboxed && ", allowed to run without a sandbox"}.
          </p>
        </div>
        <Button kind="primary" icon={Play} busy={resume.isPending} onClick={() => resume.mutate()}>
          Go on verifying
        </Button>
      </div>
      <Meter label="Runs kept" value={runs.length} most={total} />
      <Failure error={resume.error} />
      <Disclosure summary="The runs so far" startsOpen={startsOpen}>
        <Chart {...kept} />
      </Disclosure>
    </div>
  );
}
