import { dirname, join } from "node:path";
import { type ToolResult, toolError } from "@metier/core";
import type { Library, PlannedSkill } from "@metier/library";
import { deniedChangeNote } from "./write.prompt.ts";

/** Whether the deny rules, as they are at this moment, let an agent change all of these files. */
export type MayChange = (paths: readonly string[]) => boolean;

/** What a call of a skill tool works with. */
export interface CallContext {
  library: Library;
  mayChange?: MayChange;
}

/** The refusal of a plan that changes a skill which a deny rule covers. */
export function deniedChange(skills: readonly PlannedSkill[], mayChange?: MayChange): ToolResult | undefined {
  const denied = skills.find(
    ({ path, files, unchanged }) =>
      !unchanged && mayChange?.([path, ...files.map((file) => join(dirname(path), file.path))]) === false,
  );
  return denied && toolError(deniedChangeNote(denied.id));
}
