import type { TreeFile } from "@metier/versioning";
import { skillDigest } from "../files/digest.ts";
import { isEval } from "../files/is-eval.ts";
import type { VersionSummary } from "./version.ts";

/** The digests of the eval files that came with an install, as history stores them. */
export function evalDigests(files: readonly TreeFile[]): string[] {
  return files.filter(isEval).map((file) => skillDigest([file]));
}

/**
 * `incoming`, plus the user's own eval files: those on disk that did not come with an install, or were edited since.
 */
export function keepUsersEvals(
  incoming: readonly TreeFile[],
  disk: { files: readonly TreeFile[]; versions: readonly VersionSummary[] },
): TreeFile[] {
  const supplied = new Set(disk.versions.flatMap(({ details }) => details.suppliedEvals ?? []));
  const own = disk.files.filter((file) => isEval(file) && !supplied.has(skillDigest([file])));
  return [...new Map([...incoming, ...own].map((file) => [file.path, file])).values()];
}
