import { defineTool, type Tool } from "@metier/core";
import type { Library } from "@metier/library";
import * as z from "zod";
import type { MayChange } from "./denied-change.ts";
import { INSTALL_SKILL, SKILLS_FIELD } from "./install.prompt.ts";

/** The agent's way to install skills. Git, the gate and history are loaded only when it is called. */
export function installSkillTool(library: Library, mayChange?: MayChange): Tool {
  return defineTool({
    name: "install_skill",
    description: INSTALL_SKILL,
    schema: z.object({
      source: z.string(),
      skills: z.array(z.string()).describe(SKILLS_FIELD).optional(),
      scope: z.enum(["project", "user"]).optional(),
    }),
    plan: async (input, { signal }) =>
      (await import("./install-call.ts")).planFetch({ library, mayChange }, input, signal),
  });
}
