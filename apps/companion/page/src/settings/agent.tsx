import type { ReactNode } from "react";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { Segments } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";
import { Group, overrideOf, Row, type Settings } from "./group.tsx";

type Choice = Parameters<typeof api.settings.$post>[0]["json"];

const APPROVAL = {
  ask: "Commands and changes to skills wait for your yes.",
  auto: "What is clearly harmless runs by itself. Any doubt, and anything of high risk, still asks.",
};
const EDITS = {
  allow: "The agent edits the project's files unasked. A chat's Changes shows them, and undoes them.",
  ask: "Each edit shows its diff and waits for your yes, in auto mode too.",
};
const LEARNING = {
  off: "Chats are read for facts only when you ask, under Memory.",
  auto: "Each chat is read for facts when it closes, which spends tokens.",
};
const ROUTING = {
  model: "The model loads skills as it works, which suits any but the smallest.",
  router: "One short request picks a skill before each turn, for a model too small to do so as it works.",
};

export function AgentGroup({ settings }: { settings: Settings }): ReactNode {
  const choose = useAction(["settings"], (json: Choice) => api.settings.$post({ json }));
  const saving = choose.isPending ? choose.variables : undefined;
  const approvalMode = saving?.key === "approval.mode" ? saving.value : settings.approvalMode;
  const edits = saving?.key === "approval.edits" ? saving.value : settings.edits;
  const learning = saving?.key === "learning" ? saving.value : settings.learning;
  const router = saving?.key === "skills.router" ? saving.value : settings.router;
  const routing = router ? "router" : "model";
  return (
    <Group title="Agent" about="What it may do without you. These hold in every project.">
      <Row title="Approvals" hint={overrideOf(settings, "approval.mode") ?? APPROVAL[approvalMode]}>
        <Segments
          label="Approvals"
          value={approvalMode}
          options={[
            ["ask", "Ask"],
            ["auto", "Auto"],
          ]}
          disabled={"approval.mode" in settings.overridden}
          onChange={(value) => choose.mutate({ key: "approval.mode", value })}
        />
      </Row>
      <Row title="Edits" hint={overrideOf(settings, "approval.edits") ?? EDITS[edits]}>
        <Segments
          label="Edits"
          value={edits}
          options={[
            ["allow", "Allow"],
            ["ask", "Confirm each"],
          ]}
          disabled={"approval.edits" in settings.overridden}
          onChange={(value) => choose.mutate({ key: "approval.edits", value })}
        />
      </Row>
      <Row title="Learning" hint={overrideOf(settings, "learning") ?? LEARNING[learning]}>
        <Segments
          label="Learning"
          value={learning}
          options={[
            ["off", "On request"],
            ["auto", "After each chat"],
          ]}
          disabled={"learning" in settings.overridden}
          onChange={(value) => choose.mutate({ key: "learning", value })}
        />
      </Row>
      <Row title="Choosing skills" hint={overrideOf(settings, "skills.router") ?? ROUTING[routing]}>
        <Segments
          label="Choosing skills"
          value={routing}
          options={[
            ["model", "As it works"],
            ["router", "Before each turn"],
          ]}
          disabled={"skills.router" in settings.overridden}
          onChange={(value) => choose.mutate({ key: "skills.router", value: value === "router" })}
        />
      </Row>
      {choose.error && (
        <div>
          <Failure error={choose.error} />
        </div>
      )}
    </Group>
  );
}
