import type { AgentChoice } from "@metier/sdk";
import type { ReactNode } from "react";
import { useAgents, useSettings } from "../../server/reads.ts";
import { Select } from "../../ui/form.tsx";
import styles from "./setup.module.css";

/** The first agent that can run here, on its usual model. Undefined if none can, or while that is not known. */
export function useFirstChoice(): AgentChoice | undefined {
  const agent = useAgents().data?.agents.find(({ ready }) => ready)?.name;
  return agent === undefined ? undefined : { agent };
}

interface Props {
  choice: AgentChoice;
  onChange(choice: AgentChoice): void;
  children?: ReactNode;
}

/** An agent, and one of its models. */
export function Choice({ choice: { agent = "metier", model }, onChange, children }: Props): ReactNode {
  const agents = useAgents().data?.agents ?? [];
  const usual = useSettings().data?.model;
  return (
    <div className={styles.choice}>
      <Select
        boxed
        label="Agent"
        value={agent}
        options={agents.map(({ name, title, ready }) => [
          name,
          ready || name === "metier" ? title : `${title} (not found)`,
        ])}
        onChange={(name) => onChange({ agent: name })}
      />
      <input
        aria-label="Model"
        autoComplete="off"
        spellCheck={false}
        placeholder={agent === "metier" ? (usual ?? "provider:model") : "Its usual model"}
        value={model ?? ""}
        onChange={({ target }) => onChange({ agent, model: target.value.trim() || undefined })}
      />
      {children}
    </div>
  );
}
