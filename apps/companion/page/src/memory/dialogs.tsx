import type { MemoryFact } from "@metier/sdk";
import { type ReactNode, useId, useState } from "react";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { escapeInvisible } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/form.tsx";
import { announceChange, announceRebuild } from "./problems.tsx";

export function AddDialog({ topics, onClose }: { topics: string[]; onClose(): void }): ReactNode {
  const topicsId = useId();
  const [statement, setStatement] = useState("");
  const [topic, setTopic] = useState("");
  const add = useAction(
    ["memory"],
    () => api.memory.$post({ json: { statement, topic } }),
    (change) => {
      announceChange(change);
      onClose();
    },
  );
  return (
    <Dialog
      title="Add a fact"
      error={add.error}
      actions={
        <Button type="submit" kind="primary" busy={add.isPending}>
          Add
        </Button>
      }
      onSubmit={() => add.mutate()}
      onClose={onClose}
    >
      <Field
        label="Fact"
        required
        placeholder="Run pnpm codegen before tsc."
        hint="One sentence. Your word is enough to make it learned."
        value={statement}
        onChange={setStatement}
      />
      <Field
        label="Topic"
        list={topicsId}
        placeholder="general"
        hint="The facts of one topic make one skill."
        value={topic}
        onChange={setTopic}
      />
      <datalist id={topicsId}>
        {[...new Set(topics)].map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </Dialog>
  );
}

export function InvalidateDialog({ fact, onClose }: { fact: MemoryFact; onClose(): void }): ReactNode {
  const [reason, setReason] = useState("");
  const invalidate = useAction(
    ["memory"],
    () => api.memory.invalidate.$post({ json: { id: fact.id, statement: fact.statement, reason } }),
    (change) => {
      announceChange(change);
      onClose();
    },
  );
  return (
    <Dialog
      title="Invalidate this fact?"
      error={invalidate.error}
      actions={
        <Button type="submit" kind="danger" busy={invalidate.isPending}>
          Invalidate
        </Button>
      }
      onSubmit={() => invalidate.mutate()}
      onClose={onClose}
    >
      <p className="well">{escapeInvisible(fact.statement)}</p>
      <Field
        label="Reason"
        placeholder="Optional"
        hint="It is kept in the ledger, which your team may share. You can bring the fact back later."
        value={reason}
        onChange={setReason}
      />
    </Dialog>
  );
}

export function RebuildDialog({ skill, onClose }: { skill: string; onClose(): void }): ReactNode {
  const rebuild = useAction(
    ["memory", "skills"],
    () => api.memory.rebuild.$post({ json: { skill } }),
    (projection) => {
      announceRebuild(projection);
      onClose();
    },
  );
  return (
    <Dialog
      title={`Rebuild ${skill}?`}
      error={rebuild.error}
      actions={
        <Button type="submit" kind="primary" busy={rebuild.isPending}>
          Rebuild
        </Button>
      }
      onSubmit={() => rebuild.mutate()}
      onClose={onClose}
    >
      <p>
        It is written anew from the ledger, as a trial. Any edit of yours is replaced, and stays in its
        history.
      </p>
    </Dialog>
  );
}
