import type { PlannedSkill } from "@metier/sdk";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import type { PlanRequest } from "../../../src/routes/plans.ts";
import { useAction } from "../server/action.ts";
import { refresh } from "../server/cache.ts";
import { answerTo, api } from "../server/client.ts";
import { count } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Failure } from "../ui/notice.tsx";
import { Spinner } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";
import { type Consent, PlanDetails } from "./plan-details.tsx";

interface Words {
  verb: string;
  done: string;
  /** What is shown while the plan is made. */
  waiting?: string;
}

/** A revert of a skill that is not on disk. */
export const BRING_BACK: Words = { verb: "Bring back", done: "It is back." };

const WORDS: Record<PlanRequest["action"], Words> = {
  "rename-file": { verb: "Rename", done: "Renamed." },
  update: { verb: "Update", done: "Updated, as a trial.", waiting: "Asking the sources…" },
  sync: { verb: "Sync", done: "Synced with the lock file.", waiting: "Fetching what is pinned…" },
  "promote-several": { verb: "Promote", done: "Promoted." },
  "remove-several": { verb: "Remove", done: "Removed. History can bring them back." },
  "save-cases": { verb: "Save", done: "The cases are saved." },
  "land-improvement": { verb: "Land", done: "Landed, as a trial." },
  edit: { verb: "Save", done: "Saved. History keeps what was there." },
  promote: { verb: "Promote", done: "Promoted." },
  revert: { verb: "Revert", done: "Reverted. History keeps what was there." },
  remove: { verb: "Remove", done: "Removed. History can bring it back." },
  install: { verb: "Install", done: "Installed, as a trial." },
  "draft-evals": { verb: "Add cases", done: "The cases were added." },
};

interface Props {
  request: PlanRequest;
  words?: Words;
  onApplied?(skills: PlannedSkill[]): void;
  onClose(): void;
}

/** The one way in which the page changes the library: it shows a plan, and applies that very plan. */
export function PlanDialog({ request, words, onApplied, onClose }: Props): ReactNode {
  const { verb, done, waiting = "Taking it through the gate…" } = words ?? WORDS[request.action];
  const [consent, setConsent] = useState<Consent>({ accept: [], force: false });
  const {
    data: plan,
    error,
    isFetching,
    refetch,
  } = useQuery({
    queryKey: ["plan", useId(), consent],
    queryFn: ({ signal }) =>
      answerTo(api.plans.$post({ json: { ...request, ...consent } }, { init: { signal } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const apply = useAction(
    [],
    (id: string) => api.plans[":id"].apply.$post({ param: { id } }),
    () => {
      const leftOut = plan?.skipped.length;
      toast(leftOut ? `${done} ${count(leftOut, "skill")} left out.` : done);
      onClose();
      onApplied?.(plan?.skills ?? []);
      refresh(["skills"]);
    },
  );
  const planAgain = (): void => {
    apply.reset();
    refetch();
  };
  const ready = plan && !isFetching && !plan.blocked && !plan.unchanged;
  const actions =
    error || apply.error ? (
      <Button onClick={planAgain}>Plan again</Button>
    ) : (
      <Button
        type="submit"
        kind={request.action.startsWith("remove") ? "danger" : "primary"}
        disabled={!ready}
        busy={apply.isPending}
      >
        {verb}
      </Button>
    );
  return (
    <Dialog
      wide
      title={(!plan?.unchanged && plan?.preview.summary) || verb}
      error={apply.error}
      actions={actions}
      onSubmit={() => ready && apply.mutate(plan.planId)}
      onClose={onClose}
    >
      <Failure error={error} />
      {plan && <PlanDetails plan={plan} request={request} consent={consent} onConsent={setConsent} />}
      {!plan && isFetching && (
        <p className="row muted">
          <Spinner />
          {waiting}
        </p>
      )}
    </Dialog>
  );
}
