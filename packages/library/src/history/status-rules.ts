// A project's evidence file decides a skill's status. This machine's history counts only where the file is silent.
import { knownStatus, type SkillStatus, type VersionSummary } from "@metier/skills";
import { currentContent, type Evidence, listedStatus } from "../evidence/format.ts";
import { isSameFolder } from "../folders/identity.ts";

/** What a skill's status follows from. */
export interface StatusSources {
  /** Those of every clone, worktree and branch on this machine. */
  versions: readonly VersionSummary[];
  evidence?: Evidence;
  /** The project's folder and branch, for a skill in it. */
  folderId?: string;
  branch?: string;
}

/** The status of what is on disk. It calls `content` only if the answer depends on it. */
export function statusOf(sources: StatusSources, content: () => string): SkillStatus {
  const { versions, evidence } = sources;
  if (evidence?.fault) return "trial";
  const ifUnknown = statusOfEdit(sources);
  const statusOfContent = (digest: string): SkillStatus => {
    const local = knownStatus(versions, digest);
    // A promotion that the file lacks was made on another branch, so only a trial carries over from history.
    return (
      (evidence ? (listedStatus(evidence, digest) ?? (local === "trial" ? local : undefined)) : local) ??
      ifUnknown
    );
  };
  const known = [...(evidence?.contents.keys() ?? []), ...versions.map(({ details }) => details.content)];
  return known.every((each) => statusOfContent(each) === ifUnknown) ? ifUnknown : statusOfContent(content());
}

/** The promoted contents other than the disk's, the latest first: what verify compares with, and revert restores. */
export function promotedContents(
  sources: StatusSources,
  disk: { content: string; status: SkillStatus },
): string[] {
  const { versions, evidence } = sources;
  const listed = [...(evidence?.contents ?? [])].flatMap(([content, status]) =>
    status === "promoted" ? content : [],
  );
  const seenHere = versionsOfBranch(sources, disk.content)
    .flatMap(({ details }) => (details.removed ? [] : details.content))
    .filter((content) => (listedStatus(evidence, content) ?? knownStatus(versions, content)) === "promoted");
  // Edits by hand come after all that the file lists, and only history has them.
  const isHandEdit =
    disk.status === "promoted" &&
    !evidence?.contents.has(disk.content) &&
    seenHere.includes(listed.at(-1) ?? "");
  const oldestFirst = isHandEdit ? [...listed, ...seenHere] : [...seenHere, ...listed];
  return [...new Set(oldestFirst.reverse())].filter((content) => content !== disk.content);
}

/** The versions that were recorded in this folder, and not in another clone or worktree. */
export function ownVersions<Version extends VersionSummary>(
  versions: readonly Version[],
  folderId: string | undefined,
): Version[] {
  return versions.filter(({ details }) => isSameFolder(details.folderId, folderId) ?? true);
}

/** A content that nothing knows is a person's edit, and is a trial if what they edited was one. */
function statusOfEdit({ versions, evidence, folderId }: StatusSources): SkillStatus {
  if (evidence && [...evidence.contents.values()].includes("trial")) return "trial";
  // Versions that were recorded while the file said something else are of another branch or commit.
  const current = evidence && currentContent(evidence);
  const edited = ownVersions(versions, folderId).findLast(
    ({ details }) => details.evidenceAt === current,
  )?.details;
  if (!edited || edited.removed) return "promoted";
  return listedStatus(evidence, edited.content) ?? knownStatus(versions, edited.content) ?? "promoted";
}

/** This branch's versions, after those of other branches that came before `content`, since it may stem from them. */
function versionsOfBranch({ versions, folderId, branch }: StatusSources, content: string): VersionSummary[] {
  const own = ownVersions(versions, folderId);
  const isOfBranch = ({ details }: VersionSummary) =>
    details.branch === undefined || details.branch === branch;
  const first = own.findIndex(({ details }) => details.content === content);
  const earlier = first < 0 ? own : own.slice(0, first);
  return [...earlier.filter((version) => !isOfBranch(version)), ...own.filter(isOfBranch)];
}
