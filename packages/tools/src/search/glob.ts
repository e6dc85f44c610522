import { defineTool, type Tool } from "@metier/core";
import * as z from "zod";
import type { FileToolContext } from "../files/options.ts";

/** Lists files by name. */
export function globTool({ access, onTouch }: FileToolContext): Tool {
  return defineTool({
    name: "glob",
    description: "List files whose path matches a pattern, such as src/**/*.ts. Skips what git ignores.",
    schema: z.object({ pattern: z.string(), path: z.string().optional().describe("Folder to search") }),
    plan: ({ pattern, path }, { signal }) => ({
      preview: { summary: `Find ${pattern}${path ? ` in ${path}` : ""}` },
      async run() {
        const { searchNames } = await import("./files.ts");
        const fileAccess = await access();
        const content = await searchNames(fileAccess, { path, glob: pattern }, signal);
        return onTouch(fileAccess.readable(path || ".").real, { content });
      },
    }),
  });
}
