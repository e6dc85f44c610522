import { defineTool, type Tool } from "@metier/core";
import type { Library } from "@metier/library";
import * as z from "zod";
import type { MayChange } from "./denied-change.ts";
import { EDIT_SKILL, PATH_FIELD } from "./write.prompt.ts";

/** The agent's way to change a few lines of a skill, on the path of `write_skill` and under its rules. */
export function editSkillTool(library: Library, mayChange?: MayChange): Tool {
  return defineTool({
    name: "edit_skill",
    description: EDIT_SKILL,
    schema: z.object({
      name: z.string(),
      path: z.string().describe(PATH_FIELD).optional(),
      old_string: z.string(),
      new_string: z.string(),
    }),
    plan: async (input, { signal }) =>
      (await import("./edit-call.ts")).planEditCall({ library, mayChange }, input, signal),
  });
}
