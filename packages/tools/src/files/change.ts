import { basename } from "node:path";
import type { Preview, ToolPlan } from "@metier/core";
import type { AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { gitFiles } from "../workspace/git.ts";
import { entryAt, isWithin, realPath } from "../workspace/paths.ts";
import { readText, replaceFile } from "./contents.ts";
import { diffOf } from "./diff.ts";
import type { FileToolContext } from "./options.ts";
import type { Rewritten } from "./replace.ts";
import { counted, plain } from "./text.ts";

const HAS_DENY_RULE = /"deny"\s*:\s*\[\s*[^\]\s]/;

/** Gives a file's new text from its present one, which is absent for a new file. */
type Rewrite = (before: string | undefined, place: AllowedPath) => Rewritten;

/** Plans one file's change. If the file changes before the plan runs, the result is a new plan to approve. */
export async function planChange(
  context: FileToolContext,
  path: string,
  rewrite: Rewrite,
): Promise<ToolPlan> {
  const access = await context.access();
  const place = access.writable(path);
  const before = readText(place);
  const { text: after, note } = rewrite(before, place);
  const isInstructionFile = access.steersAgents(place) || (await isGitHookOrConfig(access, place));
  // Were a grant to cover this, it would beat the rules: the agent could take one out, and then do what it denied.
  const holdsDenyRules = access.isClaudeSettings(place) && HAS_DENY_RULE.test(before ?? "");
  const name = place.isTemporary ? place.shown : access.show(place.real);
  const { text, tally } = diffOf(name, before, after);
  const parting = hardLinkWarning(place);
  const blocks: Preview["blocks"] = [{ kind: "diff", text }];
  if (name !== place.shown) blocks.unshift({ kind: "text", text: `${place.shown} leads to ${name}.` });
  if (before !== undefined && before !== after && plain(before) === plain(after))
    blocks.unshift({ kind: "text", text: "Only the line endings or the BOM change." });
  if (parting) blocks.unshift({ kind: "warning", text: parting });
  if (holdsDenyRules) blocks.unshift({ kind: "warning", text: "This file holds deny rules." });
  else if (isInstructionFile)
    blocks.unshift({ kind: "warning", text: "Agents or git take instructions from this file." });
  return {
    riskLevel: isInstructionFile || holdsDenyRules ? "DESTRUCTIVE" : "CAUTION",
    ...(holdsDenyRules && { ruleVerdict: "HIGH_RISK" }),
    preview: { summary: `${before === undefined ? "Create" : "Edit"} ${place.shown} (${tally})`, blocks },
    async run() {
      const now = (await context.access()).writable(path);
      // Nothing is awaited between the check and the write, so no other session's change falls between them.
      if (now.real !== place.real || readText(now) !== before) return planChange(context, path, rewrite);
      const report = (...lines: (string | undefined)[]) =>
        context.onTouch(place.real, { content: lines.filter(Boolean).join("\n") });
      if (after === before) return report(`${place.shown} already has this content.`, note);
      if (!place.isTemporary) context.changes?.record(place.real, before, after);
      replaceFile(place.real, after);
      return report(
        `${before === undefined ? "Created" : "Edited"} ${place.shown} (${tally}).`,
        note,
        parting,
      );
    },
  };
}

// The other names may lie anywhere, such as in pnpm's store, so a change never goes through to them.
function hardLinkWarning({ real }: AllowedPath): string | undefined {
  const others = (entryAt(real)?.nlink ?? 1) - 1;
  if (others < 1) return undefined;
  return `${basename(real)} is a hard link, and this change parts it from ${counted(others, "other name")}, where the old content stays.`;
}

// Hooks and included settings can be ordinary files of the project, and git runs what they say unsandboxed.
async function isGitHookOrConfig({ root, home }: FileAccess, { real }: AllowedPath): Promise<boolean> {
  const { guarded } = await gitFiles(root, root, home);
  return guarded.some((path) => isWithin(real, realPath(path)));
}
