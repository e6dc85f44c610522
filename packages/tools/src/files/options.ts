import type { ToolResult } from "@metier/core";
import type { FileAccess } from "../workspace/file-access.ts";
import type { TempFolder } from "../workspace/workspace.ts";
import type { FileChanges } from "./file-changes.ts";

/** A host's hooks into the file tools. */
export interface FileToolOptions {
  /** Sees each successful read and gives the result to use. `whole` is false if part of the file was left out. */
  onRead?(realPath: string, result: ToolResult, whole: boolean): Promise<ToolResult>;
  /** Sees the file or folder of each successful call, after `onRead`, and gives the result to use. */
  onTouch?(realPath: string, result: ToolResult): Promise<ToolResult>;
  /** Keeps what `write_file` and `edit_file` replace. */
  changes?: FileChanges;
  /** A shell's `tempFolder`, to let the file tools into it. */
  tempFolder?(): TempFolder | undefined;
}

/** What each file tool is made from. */
export interface FileToolContext extends Pick<FileToolOptions, "onRead" | "changes"> {
  /** Works out where tools may go, as of now. */
  access(): Promise<FileAccess>;
  onTouch(realPath: string, result: ToolResult): Promise<ToolResult>;
}
