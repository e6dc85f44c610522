export { fileTools } from "./file-tools.ts";
export { replaceText } from "./files/edit-file.ts";
export { type FileChanges, fileChanges } from "./files/file-changes.ts";
export { bashTool } from "./shell/bash.ts";
export { createShell } from "./shell/create-shell.ts";
export { type ProgramRunner, programRunner } from "./shell/program-runner.ts";
export type { CommandResult, Shell } from "./shell-types.ts";
export type { Workspace } from "./workspace/workspace.ts";
