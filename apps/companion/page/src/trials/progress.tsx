import { Square } from "lucide-react";
import type { ReactNode } from "react";
import type { Verification } from "../../../src/trials/verifications.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { count, number } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Meter } from "../ui/figures.tsx";
import { Failure } from "../ui/notice.tsx";
import { Spinner } from "../ui/states.tsx";
import { Chart } from "./chart.tsx";

export function Progress({
  verification: { id, setup, runs, tokens },
}: {
  verification: Verification;
}): ReactNode {
  const stop = useAction(["verifications"], () => api.trials.stop.$post({ json: { id } }));
  return (
    <>
      <div className="card padded stack">
        <div className="row">
          <div className="grow stack tight">
            <h3 className="row">
              <Spinner /> Verifying
            </h3>
            <p className="small muted">
              {setup
                ? `${number(runs.length)} of ${count(setup.total, "run")} · ${count(tokens, "token")} · ${setup.model}`
                : "Preparing the two arms…"}
            </p>
          </div>
          <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
            Stop
          </Button>
        </div>
        <Meter label="Runs finished" value={runs.length} most={setup?.total ?? 1} />
        <p className="small muted">
          {setup?.stopsEarly && "It ends sooner if a round settles the answer. "}It goes on if you close this
          window. Stopping keeps the finished runs.
        </p>
        <Failure error={stop.error} />
      </div>
      {setup && <Chart verdictId={setup.verdictId} cases={setup.cases} repeats={setup.repeats} runs={runs} />}
    </>
  );
}
