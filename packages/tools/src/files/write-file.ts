import { defineTool, MetierError, type Tool } from "@metier/core";
import * as z from "zod";
import type { FileToolContext } from "./options.ts";
import { plain, withEndingsOf } from "./text.ts";

/** Creates or replaces a file. A replaced one keeps its BOM and line endings. */
export function writeFileTool(context: FileToolContext): Tool {
  return defineTool({
    name: "write_file",
    description: "Create or replace a file in the workspace, with any missing folders.",
    schema: z.object({ path: z.string(), content: z.string() }),
    async plan({ path, content }) {
      const { planChange } = await import("./change.ts");
      return planChange(context, path, (before = "", { shown, lookalikes }) => {
        if (lookalikes)
          throw new MetierError(
            "lookalike-name",
            `${shown} exists, and differs from this name only by look-alike characters (${lookalikes}). Type those to replace it.`,
          );
        const bom = before.startsWith("\ufeff") ? "\ufeff" : "";
        const body = bom ? content.replace(/^\ufeff/, "") : content;
        return { text: bom + (body === plain(body) ? withEndingsOf(before, body) : body) };
      });
    },
  });
}
