import { defineTool, type Tool } from "@metier/core";
import * as z from "zod";
import type { FileToolContext } from "./options.ts";

/** Replaces a passage of a file and leaves every other byte as it was. */
export function editFileTool(context: FileToolContext): Tool {
  return defineTool({
    name: "edit_file",
    description: "Replace old_string, which must match exactly and once, with new_string in a file.",
    schema: z.object({
      path: z.string(),
      old_string: z.string(),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
    }),
    async plan({ path, old_string, new_string, replace_all = false }) {
      const [{ planChange }, { missing }, { replacePassage }] = await Promise.all([
        import("./change.ts"),
        import("./contents.ts"),
        import("./replace.ts"),
      ]);
      return planChange(context, path, (before, place) => {
        if (before === undefined) throw missing(place);
        return replacePassage(before, old_string, new_string, replace_all);
      });
    },
  });
}

/** `edit_file`'s replacement, for text that is kept elsewhere. Rejects with what the model should do instead. */
export async function replaceText(original: string, from: string, to: string, all = false): Promise<string> {
  return (await import("./replace.ts")).replacePassage(original, from, to, all).text;
}
