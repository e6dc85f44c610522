import type { AuditedSkill } from "@metier/sdk";
import { FlaskConical, Sparkles, Wrench } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { PlanButton } from "../../plans/plan-button.tsx";
import { capital } from "../../text/words.ts";
import { trialUrl } from "../../trials/trial-url.ts";
import { LinkButton } from "../../ui/button.tsx";
import { SwitchButton } from "../switch-button.tsx";

interface Props extends Pick<ComponentProps<typeof LinkButton>, "kind"> {
  action: NonNullable<AuditedSkill["action"]>;
  /** The page of its skill. */
  url: string;
}

/** The button that does what the audit's command would. What spends tokens begins in Trials, which shows the cases first. */
export function AuditButton({ action: { verb, ids, aim }, url, kind }: Props): ReactNode {
  const [id = ""] = ids;
  switch (verb) {
    case "disable":
      return <SwitchButton kind={kind} ids={ids} enabled={false} />;
    case "promote":
    case "revert":
      return (
        <PlanButton kind={kind} request={{ action: verb, id }}>
          {capital(verb)}
        </PlanButton>
      );
    case "measure":
    case "verify":
    case "draft-evals":
      return (
        <LinkButton
          kind={kind}
          icon={FlaskConical}
          href={trialUrl(id, verb === "draft-evals" ? "cases" : "evidence")}
        >
          {verb === "draft-evals" ? "Add cases" : capital(verb)}
        </LinkButton>
      );
    case "improve":
      return (
        <LinkButton kind={kind} icon={Sparkles} href={trialUrl(id, "improve", { aim })}>
          Improve
        </LinkButton>
      );
    default:
      return (
        <LinkButton kind={kind} icon={Wrench} href={url}>
          Mend
        </LinkButton>
      );
  }
}
