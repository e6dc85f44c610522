import type { Tool } from "@metier/core";
import { editFileTool } from "./files/edit-file.ts";
import type { FileToolContext, FileToolOptions } from "./files/options.ts";
import { readFileTool } from "./files/read-file.ts";
import { writeFileTool } from "./files/write-file.ts";
import { globTool } from "./search/glob.ts";
import { grepTool } from "./search/grep.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** `read_file`, `write_file`, `edit_file`, `grep` and `glob`, confined to a workspace. */
export function fileTools(workspace: Workspace, options: FileToolOptions = {}): Tool[] {
  const { onRead, onTouch = async (_, result) => result, changes, tempFolder } = options;
  const context: FileToolContext = {
    onRead,
    onTouch,
    changes,
    async access() {
      const { FileAccess } = await import("./workspace/file-access.ts");
      return new FileAccess(workspace, tempFolder?.());
    },
  };
  return [readFileTool, writeFileTool, editFileTool, grepTool, globTool].map((create) => create(context));
}
