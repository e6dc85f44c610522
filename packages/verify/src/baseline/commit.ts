import { MetierError } from "@metier/core";
import { type Environment, runGit, writeCommitFiles } from "@metier/library";

/** The root of a repository, and the environment that git gets there. */
export interface Repository {
  cwd: string;
  env: Environment;
}

/** One commit of the project. Paths start at the project's root. */
export interface Commit {
  /** The files that differ on disk. Untracked ones count. */
  changed: string[];
  /** Where each file that git finds renamed used to be, by its path now. */
  renamedFrom: Map<string, string>;
  /** Every file that git tracks now. */
  tracked(): Promise<string[]>;
  /** Writes the files that are `wanted` below `folder`. */
  checkOut(folder: string, wanted: (path: string, isLink: boolean) => boolean): Promise<void>;
}

/** Resolves a ref once, and notes what has changed since. */
export async function openCommit(repository: Repository, ref: string): Promise<Commit> {
  const list = async (...args: string[]): Promise<string[]> =>
    (await runGit(args, repository)).toString().split("\0").filter(Boolean);
  const commit = await runGit(
    ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`],
    repository,
  ).then(
    (output) => output.toString().trim(),
    (cause) => {
      const remedy = "Check the name, and in a shallow clone fetch it first.";
      throw new MetierError("unknown-ref", `git finds no commit "${ref}" in ${repository.cwd}. ${remedy}`, {
        cause,
      });
    },
  );
  const diff = (...flags: string[]): Promise<string[]> =>
    list("diff", ...flags, "--no-ext-diff", "-z", commit, "--");
  const renames = await diff("--name-status", "--find-renames", "--diff-filter=R");
  return {
    changed: [
      ...(await diff("--name-only", "--no-renames")),
      ...(await list("ls-files", "--others", "--exclude-standard", "-z")),
    ],
    // Each rename is three entries: its score, the old path and the new.
    renamedFrom: new Map(
      renames.flatMap((path, index) => (index % 3 === 2 ? [[path, renames[index - 1] ?? ""]] : [])),
    ),
    tracked: () => list("ls-files", "-z"),
    checkOut: (folder, wanted) => writeCommitFiles(repository, commit, folder, { wanted }),
  };
}
