import type { Tool } from "@metier/core";
import { editFileTool } from "./files/edit-file.ts";
import { type FileToolOptions, readFileTool } from "./files/read-file.ts";
import { writeFileTool } from "./files/write-file.ts";
import { globTool } from "./search/glob.ts";
import { grepTool } from "./search/grep.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** `read_file`, `write_file`, `edit_file`, `grep` and `glob`, confined to a workspace. */
export function fileTools(workspace: Workspace, options: FileToolOptions = {}): Tool[] {
  return [
    readFileTool(workspace, options),
    writeFileTool(workspace),
    editFileTool(workspace),
    grepTool(workspace),
    globTool(workspace),
  ];
}
