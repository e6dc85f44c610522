import { defineTool, type Tool } from "@metier/core";
import * as z from "zod";
import type { FileToolContext } from "./options.ts";

/** Reads a file or lists a folder, a bounded part at a time. */
export function readFileTool(context: FileToolContext): Tool {
  return defineTool({
    name: "read_file",
    description: "Read a text file, see an image or list a folder, in the workspace or in a skill.",
    schema: z.object({
      path: z.string(),
      offset: z.int().min(0).optional().describe("First line, from 1"),
      limit: z.int().min(1).optional().describe("Number of lines"),
    }),
    async plan({ path, offset, limit }, { outputLimit }) {
      const first = offset || 1;
      const { shown } = (await context.access()).readable(path);
      return {
        preview: { summary: `Read ${shown}${first > 1 ? ` from line ${first}` : ""}` },
        run: async () => (await import("./read.ts")).read(context, path, { first, limit, outputLimit }),
      };
    },
  });
}
