import { useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { type ReactNode, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { skillUrl } from "../navigation/skill-url.ts";
import { PlanDialog } from "../plans/plan-dialog.tsx";
import { answerTo, api } from "../server/client.ts";
import { count } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/form.tsx";
import { Offers } from "./offers.tsx";
import { type OwnScope, ScopeChoice } from "./scope.tsx";

type Source = InferResponseType<typeof api.plans.source.$post>;

/** Asks for a source, then for the skills to take from it, then for consent to their plan. */
export function InstallDialog({ onClose }: { onClose(): void }): ReactNode {
  const [typed, setTyped] = useState("");
  // Being a query, the fetch is called off when the dialog closes.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["source", typed],
    queryFn: ({ signal }) =>
      answerTo(api.plans.source.$post({ json: { source: typed } }, { init: { signal } })),
    enabled: false,
    gcTime: 0,
  });
  if (data) return <Pick source={data} onClose={onClose} />;
  return (
    <Dialog
      title="Install skills"
      error={error}
      actions={
        <Button type="submit" kind="primary" disabled={!typed.trim()} busy={isFetching}>
          {isFetching ? "Fetching" : "Fetch"}
        </Button>
      }
      onSubmit={refetch}
      onClose={onClose}
    >
      <Field
        label="Source"
        placeholder="https://github.com/owner/repo"
        hint="A git URL, a GitHub page, owner/repo, or a folder on this machine."
        value={typed}
        onChange={setTyped}
      />
      <p className="muted">
        You will see every file, and what the gate finds in it, before anything is installed.
      </p>
    </Dialog>
  );
}

function Pick({ source, onClose }: { source: Source; onClose(): void }): ReactNode {
  const { sourceId, skills: offers } = source;
  const [skills, setSkills] = useState(offers.length === 1 ? offers.map(({ id }) => id) : []);
  const [scope, setScope] = useState<OwnScope>("project");
  const [reviewing, setReviewing] = useState(false);
  if (reviewing)
    return (
      <PlanDialog
        request={{ action: "install", sourceId, skills, scope }}
        onClose={() => setReviewing(false)}
        onApplied={([first]) => {
          onClose();
          if (first) navigate(skillUrl(first.id));
        }}
      />
    );
  return (
    <Dialog
      wide
      title="Choose what to install"
      actions={
        <Button type="submit" kind="primary" disabled={skills.length === 0}>
          Review {skills.length > 0 && count(skills.length, "skill")}
        </Button>
      }
      onSubmit={() => setReviewing(true)}
      onClose={onClose}
    >
      <Offers source={source} picked={skills} onPick={setSkills}>
        <ScopeChoice value={scope} onChange={setScope} />
      </Offers>
    </Dialog>
  );
}
