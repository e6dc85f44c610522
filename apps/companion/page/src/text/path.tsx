import type { ReactNode } from "react";
import { useSettings } from "../server/reads.ts";
import { fromHome } from "./words.ts";

/** Shows a path relative to the workspace, or else to the home folder. */
export function Path({ path, line }: { path: string; line?: number }): ReactNode {
  const { projectRoot, home } = useSettings().data ?? {};
  const inProject = projectRoot && path.startsWith(`${projectRoot}/`);
  return (
    <code title={path}>
      {inProject ? path.slice(projectRoot.length + 1) : fromHome(path, home)}
      {line && `:${line}`}
    </code>
  );
}
