import { skillDigest } from "../files/digest.ts";
import type { Author, SkillStatus, VersionSummary } from "./version.ts";

type History = readonly VersionSummary[];

/** The status that history last gave this content, if it knows it. */
export function knownStatus(versions: History, content: string): SkillStatus | undefined {
  return versions.findLast(({ details }) => !details.removed && details.content === content)?.status;
}

/** The status of what is on disk. Unknown content is the user's: promoted, unless it is an edit on top of a trial. */
export function statusOnDisk(versions: History, content: () => string): SkillStatus {
  const head = versions.at(-1);
  const ifUnknown = head && !head.details.removed ? head.status : "promoted";
  const known = statusByContent(versions);
  // Most histories give one answer whatever the content is, and then no file need be read.
  if ([...known.values()].every((status) => status === ifUnknown)) return ifUnknown;
  return known.get(content()) ?? ifUnknown;
}

/** The latest version that counts as promoted and differs from `content`: what verify compares with, and revert restores. */
export function baselineVersion<V extends VersionSummary>(
  versions: readonly V[],
  content: string,
): V | undefined {
  const known = statusByContent(versions);
  return versions.findLast(
    ({ details }) =>
      !details.removed && details.content !== content && known.get(details.content) === "promoted",
  );
}

/** Where a plain revert goes, chosen before the disk is recorded. Undefined if there is nowhere to go. */
export function revertTarget<V extends VersionSummary>(
  versions: readonly V[],
  disk: { present: boolean; content: string },
): V | "absence" | undefined {
  const baseline = baselineVersion(versions, disk.content);
  if (baseline) return baseline;
  if (!disk.present) return versions.findLast(({ details }) => !details.removed);
  return statusOnDisk(versions, () => disk.content) === "trial" ? "absence" : undefined;
}

/** Who created the current skill. Restoring a removed skill does not change its creator. */
export function creatorOf(versions: History): Author {
  const first = versions[versions.findLastIndex(({ details }) => details.removed) + 1];
  if (first?.details.action !== "revert") return first?.author ?? "user";
  return creatorOf(versions.slice(0, first.details.restored ?? 0));
}

/**
 * The content digest of the last change not made by a person, if a person has since undone it. For a removal, that of
 * no files.
 */
export function rejectedContent(versions: History): string | undefined {
  const index = versions.findLastIndex(({ author }) => author !== "user");
  const contentOf = ({ details }: VersionSummary) => (details.removed ? skillDigest([]) : details.content);
  const last = versions[index];
  const decision = versions
    .slice(index + 1)
    .findLast(({ details }) => details.action === "revert" || details.action === "remove");
  return last && decision && contentOf(decision) !== contentOf(last) ? contentOf(last) : undefined;
}

function statusByContent(versions: History): Map<string, SkillStatus> {
  const present = versions.filter(({ details }) => !details.removed);
  return new Map(present.map(({ details, status }) => [details.content, status]));
}
