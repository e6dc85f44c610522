import type { Diagnostic } from "@metier/sdk";
import type { ReactNode } from "react";
import { skillUrl } from "../../navigation/skill-url.ts";
import { PlanButton } from "../../plans/plan-button.tsx";
import type { Read, useLeftOut } from "../../server/reads.ts";
import { lastName } from "../../text/words.ts";

export type LeftOutFile = Read<typeof useLeftOut>["files"][number];

/** The page of a file that is left out, with that file open. */
export function fileUrl({ id, scope, at, path }: LeftOutFile): string {
  return skillUrl(id, { scope, at, tab: "files", file: lastName(path) });
}

/** The button that mends a file whose name is what is wrong with it. */
export function FileFix({ problem, files }: { problem: Diagnostic; files: LeftOutFile[] }): ReactNode {
  const file = files.find(({ path, at }) => path === problem.path && at !== path);
  if (!file) return null;
  const { path, ...skill } = file;
  return problem.code === "misnamed" ? (
    <PlanButton request={{ action: "rename-file", ...skill, from: lastName(path) }}>
      Rename to SKILL.md
    </PlanButton>
  ) : (
    <PlanButton request={{ action: "edit", ...skill, files: { [lastName(path)]: null } }}>
      Delete this file
    </PlanButton>
  );
}
