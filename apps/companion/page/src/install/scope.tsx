import type { ReactNode } from "react";
import { Segments } from "../ui/form.tsx";

export const OWN_SCOPES = ["project", "user"] as const;
export type OwnScope = (typeof OWN_SCOPES)[number];

const SCOPES = [
  ["project", "This project"],
  ["user", "All my projects"],
] as const;

/** Where a skill that is written or installed will live. */
export function ScopeChoice(props: { value: OwnScope; onChange(scope: OwnScope): void }): ReactNode {
  return (
    <div className="row wrap">
      <span className="muted">For</span>
      <Segments label="Scope" options={SCOPES} {...props} />
    </div>
  );
}
