import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../server/action.ts";
import type { Reply } from "../server/client.ts";
import { Button } from "../ui/button.tsx";
import { Meter } from "../ui/figures.tsx";
import { Failure } from "../ui/notice.tsx";
import { Spinner } from "../ui/states.tsx";

interface Props {
  title: string;
  status: string;
  done: number;
  total: number;
  note?: string;
  onStop(): Reply<unknown>;
}

/** Work that spends tokens, with its Stop. */
export function Running({ title, status, done, total, note, onStop }: Props): ReactNode {
  const stop = useAction(["verifications"], onStop);
  return (
    <div className="card padded stack">
      <div className="row">
        <div className="grow stack tight">
          <h3 className="row">
            <Spinner /> {title}
          </h3>
          <p className="small muted">{status}</p>
        </div>
        <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
      </div>
      <Meter label="Runs finished" value={done} most={total} />
      <p className="small muted">
        {note} It goes on if you close this window. Stopping keeps the finished runs.
      </p>
      <Failure error={stop.error} />
    </div>
  );
}
