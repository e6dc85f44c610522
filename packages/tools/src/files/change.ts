import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { Preview, ToolPlan } from "@metier/core";
import { type AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { gitFiles } from "../workspace/git.ts";
import { entryAt, isWithin, realPath } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { notText, readBytes } from "./contents.ts";
import { diffOf } from "./diff.ts";
import { plain } from "./text.ts";

/** Gives a file's new text from its present one, which is absent for a new file. */
type Rewrite = (before: string | undefined, place: AllowedPath) => string;

/** Plans one file's change. If the file changes before the plan runs, the result is a new plan to approve. */
export async function planChange(workspace: Workspace, path: string, rewrite: Rewrite): Promise<ToolPlan> {
  const fileAccess = new FileAccess(workspace);
  const place = fileAccess.writable(path);
  const before = readText(place);
  const after = rewrite(before, place);
  const isInstructionFile =
    fileAccess.steersAgents(place) || (await isGitHookOrConfig(fileAccess.root, place, workspace.home));
  const name = fileAccess.show(place.real);
  const { text, tally } = diffOf(name, before, after);
  const blocks: Preview["blocks"] = [{ kind: "diff", text }];
  if (name !== place.shown) blocks.unshift({ kind: "text", text: `${place.shown} leads to ${name}.` });
  if (before !== undefined && before !== after && plain(before) === plain(after))
    blocks.unshift({ kind: "text", text: "Only the line endings or the BOM change." });
  if (isInstructionFile)
    blocks.unshift({ kind: "warning", text: "Agents or git take instructions from this file." });
  return {
    riskLevel: isInstructionFile ? "DESTRUCTIVE" : "CAUTION",
    preview: { summary: `${before === undefined ? "Create" : "Edit"} ${place.shown} (${tally})`, blocks },
    async run() {
      // Nothing is awaited between the check and the write, so no other session's change falls between them.
      const now = new FileAccess(workspace).writable(path);
      if (now.real !== place.real || readText(now) !== before) return planChange(workspace, path, rewrite);
      if (after === before) return { content: `${place.shown} already has this content.` };
      replaceFile(place.real, after);
      return { content: `${before === undefined ? "Created" : "Edited"} ${place.shown} (${tally}).` };
    },
  };
}

// Hooks and included settings can be ordinary files of the project, and git runs what they say unsandboxed.
async function isGitHookOrConfig(
  root: string,
  { real }: AllowedPath,
  home: string | undefined,
): Promise<boolean> {
  const { guarded } = await gitFiles(root, root, home);
  return guarded.some((path) => isWithin(real, realPath(path)));
}

function readText(place: AllowedPath): string | undefined {
  const bytes = readBytes(place);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw notText(place);
  return bytes?.toString();
}

// A rename leaves the old file whole if the write fails, and never writes through a hard link to elsewhere.
function replaceFile(real: string, text: string): void {
  const old = entryAt(real);
  if (old) fs.accessSync(real, fs.constants.W_OK);
  fs.mkdirSync(dirname(real), { recursive: true });
  const draft = join(dirname(real), `.${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(draft, text, { flag: "wx", mode: old?.mode });
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, real);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
