// The rules of status. A project's evidence file decides; this machine's history speaks only where that is silent.
import { knownStatus, type SkillStatus, statusOnDisk, type VersionSummary } from "@metier/skills";
import type { Evidence } from "../evidence/format.ts";
import { isSameFolder } from "../folders/identity.ts";

/** All that is known of one place. */
export interface Knowledge {
  /** Those of every clone, worktree and branch on this machine. */
  versions: readonly VersionSummary[];
  evidence?: Evidence;
  /** The id of the project's folder, for a skill in it. */
  checkout?: string;
}

/** The status of what is on disk. Content that nothing knows is a person's edit, and has the status of what was edited. */
export function statusOf(known: Knowledge, content: () => string): SkillStatus {
  const { versions, evidence } = known;
  if (evidence?.fault) return "trial";
  const ifUnknown = evidence
    ? ([...evidence.contents.values()].at(-1) ?? "trial")
    : statusBeforeSharing(known);
  const contents = [...(evidence?.contents.keys() ?? []), ...versions.map(({ details }) => details.content)];
  // Most skills have one answer whatever their content is, and then no file need be read.
  if (contents.every((each) => (givenStatus(known, each) ?? ifUnknown) === ifUnknown)) return ifUnknown;
  return givenStatus(known, content()) ?? ifUnknown;
}

/** The status that this content was last given, if it ever was. */
export function givenStatus({ versions, evidence }: Knowledge, content: string): SkillStatus | undefined {
  const local = knownStatus(versions, content);
  if (!evidence) return local;
  // A promotion that the file does not have was made on another branch, or by an edit that this one never saw.
  return evidence.contents.get(content) ?? (local === "trial" ? local : undefined);
}

/** The promoted contents other than the disk's, the latest first: what verify compares with, and revert restores. */
export function promotedContents(known: Knowledge, disk: { content: string; status: SkillStatus }): string[] {
  const { versions, evidence } = known;
  const listed = [...(evidence?.contents ?? [])].flatMap(([content, status]) =>
    status === "promoted" ? content : [],
  );
  const seenHere = ownVersions(known)
    .flatMap(({ details }) => (details.removed ? [] : details.content))
    .filter((content) => (evidence?.contents.get(content) ?? knownStatus(versions, content)) === "promoted");
  // Edits by hand come after all that the file lists, and only history has them.
  const isHandEdit =
    disk.status === "promoted" &&
    !evidence?.contents.has(disk.content) &&
    seenHere.includes(listed.at(-1) ?? "");
  const oldestFirst = isHandEdit ? [...listed, ...seenHere] : [...seenHere, ...listed];
  return [...new Set(oldestFirst.reverse())].filter((content) => content !== disk.content);
}

/** A skill with no file stands as it last did here without one. Versions made under a file are another branch's. */
function statusBeforeSharing(known: Knowledge): SkillStatus {
  const head = ownVersions(known).findLast(({ details }) => !details.shared);
  return head && !head.details.removed
    ? statusOnDisk(known.versions, () => head.details.content)
    : "promoted";
}

function ownVersions({ versions, checkout }: Knowledge): VersionSummary[] {
  return versions.filter(({ details }) => isSameFolder(details.checkout, checkout) ?? true);
}
