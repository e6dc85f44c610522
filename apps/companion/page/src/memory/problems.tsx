import type { Diagnostic, MemoryChange } from "@metier/sdk";
import { type ReactNode, useEffect } from "react";
import { createStore, useStore } from "../store.ts";
import { Message } from "../text/message.tsx";
import { Path } from "../text/path.tsx";
import { Notice } from "../ui/notice.tsx";
import { Paged } from "../ui/paged.tsx";
import { toast } from "../ui/toasts.tsx";

const ofLastChange = createStore<Diagnostic[] | undefined>(undefined);

/** Shows a toast for a changed fact, and keeps any problems with its learned skill on screen. */
export function announceChange({ fact, projection }: MemoryChange): void {
  ofLastChange.set(projection.diagnostics);
  const isWithdrawn = fact.status === "withdrawn";
  if (fact.inSkill === isWithdrawn)
    toast(`${isWithdrawn ? "Withdrawn" : "Recorded"} in the ledger, but ${fact.skill} did not follow.`);
  else toast(isWithdrawn ? "Withdrawn. The ledger keeps its evidence." : "Learned, on your word.");
}

/** Keeps what a rebuild could not mend on screen, in place of what the last change reported. */
export function announceRebuild({ diagnostics }: MemoryChange["projection"]): void {
  ofLastChange.set(diagnostics);
}

/** A change reports the ledger's own problems too, so its list takes their place. */
export function Problems({ inLedger }: { inLedger: Diagnostic[] }): ReactNode {
  useEffect(() => () => ofLastChange.set(undefined), []);
  return (
    <Paged items={useStore(ofLastChange) ?? inLedger} size={3}>
      {({ path, line, code, message }, index) => (
        <Notice key={index} tone="warn" role="alert">
          <Path path={path} line={line} />
          <br />
          <Message text={message} code={code} />
        </Notice>
      )}
    </Paged>
  );
}
