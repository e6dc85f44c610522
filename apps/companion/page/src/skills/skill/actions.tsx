import { Eye, EyeOff, Pencil, RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { OWN_SCOPES } from "../../install/scope.tsx";
import { draftKey, skillUrl } from "../../navigation/skill-url.ts";
import { PlanButton } from "../../plans/plan-button.tsx";
import { useAction } from "../../server/action.ts";
import { cache, refresh } from "../../server/cache.ts";
import { api } from "../../server/client.ts";
import { useInstalled } from "../../server/reads.ts";
import { lastName } from "../../text/words.ts";
import { Button, LinkButton } from "../../ui/button.tsx";
import { useDraft } from "../../ui/draft.ts";
import { toastError } from "../../ui/toasts.tsx";
import type { Skill } from "./pane.tsx";

export function Actions({ skill }: { skill: Skill }): ReactNode {
  const { id, path, scope, enabled, members } = skill;
  const [draft] = useDraft(draftKey(id, lastName(path)));
  const installed = useInstalled().data;
  const pinnedIn = OWN_SCOPES.find((each) =>
    installed?.[each].some((pin) => pin.path === path && pin.state !== "unpinned"),
  );
  const toggle = useAction(
    [],
    () => api.skills.switch.$post({ json: { id, enabled: !enabled } }),
    (switched) => {
      // The button does not wait for a large library to be read again.
      cache.setQueryData<Skill>(["skill", id], { ...skill, enabled: switched.enabled });
      refresh(["skills"]);
    },
  );
  return (
    <>
      {scope !== "bundled" && (
        <PlanButton
          kind="quiet"
          icon={Trash2}
          label="Remove"
          request={{ action: "remove", id, ...(members.length > 0 && { members: false }) }}
        />
      )}
      {pinnedIn && (
        <PlanButton
          kind="quiet"
          icon={RefreshCw}
          request={{ action: "update", scope: pinnedIn, skills: [id] }}
        >
          Update
        </PlanButton>
      )}
      <Button
        kind="quiet"
        icon={enabled ? EyeOff : Eye}
        busy={toggle.isPending}
        onClick={() => toggle.mutate(undefined, { onError: toastError })}
      >
        {enabled ? "Disable" : "Enable"}
      </Button>
      {scope !== "bundled" && (
        <LinkButton icon={Pencil} href={skillUrl(id, { edit: lastName(path) })}>
          {draft === undefined ? "Edit" : "Go on editing"}
        </LinkButton>
      )}
    </>
  );
}
