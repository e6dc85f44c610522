import { basename } from "node:path";
import type { Preview } from "@metier/core";
import { type ChangeAction, type Finding, isEval } from "@metier/skills";
import { linkWrites } from "../apply/install-writes.ts";
import type { Intent } from "../apply/intent.ts";
import { unlinkedBy } from "../apply/skill-writes.ts";
import type { Folders } from "../folders/folders.ts";
import { shownPath } from "../folders/places.ts";
import { differing, type FileChange } from "../history/diff.ts";
import { isSameEntry } from "../history/lock-file.ts";
import { findingLine, printable } from "../printable.ts";
import type { PlannedSkill, Proposal } from "./types.ts";

type Block = NonNullable<Preview["blocks"]>[number];

const SIGNS: Record<FileChange["change"], string> = { added: "+", changed: "~", removed: "-" };

/** What a person approves: for each skill its place, its files or their diff, and the gate's findings. */
export function previewOf(
  folders: Folders,
  { action, summary, notes = [] }: Proposal,
  skills: readonly { approved: Intent; planned: PlannedSkill }[],
): Preview {
  const verb = action.charAt(0).toUpperCase() + action.slice(1);
  const blocks = skills.flatMap(({ approved, planned }): Block[] => [
    { kind: "text", text: placeLines(folders, approved, planned).join("\n") },
    filesBlock(action, approved, planned),
    { kind: "warning", text: planned.findings.map(findingText).join("\n") },
    {
      kind: "warning",
      text: approved.details?.accepted ? `The block on ${planned.digest} is accepted.` : "",
    },
  ]);
  return {
    summary: summary ?? `${verb} ${skills.map(({ planned }) => planned.id).join(", ")}`,
    blocks: [...notes.map((text): Block => ({ kind: "text", text })), ...blocks].filter(({ text }) => text),
  };
}

/** Why a plan is blocked, and how to accept the block, if that is allowed. */
export function blockedMessage(
  { id, findings, digest }: PlannedSkill,
  outcome = "nothing was changed",
): string {
  const blocks = findings.filter(({ severity }) => severity === "block");
  const rules = [...new Set(blocks.map(({ rule }) => rule))].join(", ");
  const remedy = blocks.every(({ acceptable }) => acceptable)
    ? `Mend it or, if you have read it and trust it, pass --accept ${digest}`
    : "This cannot be accepted, only mended.";
  return `The gate blocks ${id} (${rules}), so ${outcome}. ${remedy}`;
}

function findingText(finding: Finding): string {
  return findingLine(finding) + (finding.excerpt ? `\n    ${finding.excerpt}` : "");
}

function placeLines(
  folders: Folders,
  intent: Intent,
  { path, target, status, removed, unchanged }: PlannedSkill,
): string[] {
  const shown = (each: string) => shownPath(folders, each);
  if (unchanged) return [`${shown(path)} (unchanged)`];
  const isUnlinked = unlinkedBy(intent) !== undefined;
  const usersEvals = differing(intent.offered.files, intent.files).flatMap(({ after }) =>
    after && isEval(after) ? after : [],
  );
  return [
    `${shown(path)} (${removed ? "removed; history keeps it" : status})`,
    target &&
      (isUnlinked ? `  only the link goes; ${shown(target)} stays` : `  through a link: ${shown(target)}`),
    !isSameEntry(intent.state.lock, intent.lock) &&
      `  ${intent.lock ? "pinned in" : "taken out of"} the lock file`,
    ...linkWrites(folders, intent).map(
      (link) => `  ${link.content ? "linked" : "unlinked"} at ${shown(link.path)}`,
    ),
    ...(removed && !isUnlinked ? intent.state.problems : [])
      .filter(({ file }) => file !== basename(path))
      .map(({ file }) => `  ${printable(file)} cannot be kept in history, so it stays`),
    !isUnlinked && usersEvals.length > 0 && "  your files in evals/ stay as they are",
  ].flatMap((line) => line || []);
}

/** An install or a removal is shown as a list of files, and any other change as a diff. */
function filesBlock(action: ChangeAction, intent: Intent, { files, removed }: PlannedSkill): Block {
  if (unlinkedBy(intent) !== undefined) return { kind: "text", text: "" };
  if (!removed && (action === "write" || intent.state.present))
    return { kind: "diff", text: files.map(({ patch }) => patch).join("") };
  const line = ({ path, change, size, executable }: FileChange) =>
    `  ${SIGNS[change]} ${printable(path)} (${size} bytes${executable ? ", executable" : ""})`;
  return { kind: "text", text: files.map(line).join("\n") };
}
