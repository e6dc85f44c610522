import { defineTool, type Tool } from "@metier/core";
import * as z from "zod";
import type { FileToolContext } from "../files/options.ts";

/** Searches the contents of files. */
export function grepTool({ access, onTouch }: FileToolContext): Tool {
  return defineTool({
    name: "grep",
    description: "Find lines that match a JavaScript regular expression. Skips what git ignores.",
    schema: z.object({
      pattern: z.string(),
      path: z.string().optional().describe("File or folder to search"),
      glob: z.string().optional().describe("Only these files, such as *.ts"),
      ignore_case: z.boolean().optional(),
      context: z.int().min(0).max(20).optional().describe("Lines around each match"),
    }),
    plan: (query, { signal }) => ({
      preview: { summary: `Search for ${query.pattern}${query.path ? ` in ${query.path}` : ""}` },
      async run() {
        const { searchLines } = await import("./lines.ts");
        const fileAccess = await access();
        const content = await searchLines(fileAccess, query, signal);
        return onTouch(fileAccess.readable(query.path || ".").real, { content });
      },
    }),
  });
}
