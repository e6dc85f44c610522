import type { Diagnostic } from "@metier/sdk";
import type { ReactNode } from "react";
import { Diagnostics } from "../../plans/diagnostics.tsx";
import { useLeftOut } from "../../server/reads.ts";
import { Section } from "../../ui/pane.tsx";
import type { Listed } from "../list/filters.ts";

interface Props {
  skills: Listed[];
  diagnostics: Diagnostic[];
}

/** The warnings that neither a skill's page nor `LeftOut` has, such as those about evidence files. */
export function Warnings({ skills, diagnostics }: Props): ReactNode {
  const leftOut = useLeftOut().data?.problems;
  if (!leftOut) return null;
  const shown = new Set([...skills, ...leftOut].map(({ path }) => path));
  const rest = diagnostics.filter(({ severity, path }) => severity === "warning" && !shown.has(path));
  return (
    rest.length > 0 && (
      <Section title="Warnings">
        <Diagnostics diagnostics={rest} />
      </Section>
    )
  );
}
