import { defineTool, type Tool } from "@metier/core";
import type { Library } from "@metier/library";
import * as z from "zod";
import type { MayChange } from "./denied-change.ts";
import { BODY_FIELD, DESCRIPTION_FIELD, FILES_FIELD, WRITE_SKILL } from "./write.prompt.ts";

/** The agent's way to create or revise a skill. The gate and history are loaded only when it is called. */
export function writeSkillTool(library: Library, mayChange?: MayChange): Tool {
  return defineTool({
    name: "write_skill",
    description: WRITE_SKILL,
    schema: z.object({
      name: z.string(),
      description: z.string().describe(DESCRIPTION_FIELD),
      body: z.string().describe(BODY_FIELD),
      scope: z.enum(["project", "user"]).optional(),
      files: z.record(z.string(), z.string().nullable()).describe(FILES_FIELD).optional(),
    }),
    plan: async (input, { signal }) =>
      (await import("./write-call.ts")).planWriteCall({ library, mayChange }, input, signal),
  });
}
