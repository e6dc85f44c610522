import { mkdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import { type Environment, runGit } from "@metier/library";
import { writeTree } from "../write-tree.ts";

const TREE_ENTRY = /^(?<mode>\d+) blob (?<object>\w+)\t(?<path>.+)$/s;
const LINK = "120000";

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
  const blobs = (await list("ls-tree", "-r", "-z", commit)).flatMap((entry) => {
    const { mode, object, path } = TREE_ENTRY.exec(entry)?.groups ?? {};
    return object && path && !path.split("/").includes("..") ? [{ mode, object, path }] : [];
  });
  return {
    changed: [
      ...(await diff("--name-only", "--no-renames")),
      ...(await list("ls-files", "--others", "--exclude-standard", "-z")),
    ],
    // Each rename is three entries: its score, the old path and the new.
    renamedFrom: new Map(
      renames.flatMap((path, index) => (index % 3 === 2 ? [[path, renames[index - 1] ?? ""]] : [])),
    ),
    async checkOut(folder, wanted) {
      const files = await readBlobs(
        repository,
        blobs.filter(({ path, mode }) => wanted(path, mode === LINK)),
      );
      const links = files.filter(({ mode }) => mode === LINK);
      const plain = files.filter(({ mode }) => mode !== LINK);
      await writeTree(
        folder,
        plain.map((file) => ({ ...file, executable: file.mode === "100755" })),
      );
      // Links come last, so that nothing is written through one.
      for (const { path } of links) await mkdir(dirname(join(folder, path)), { recursive: true });
      for (const { path, bytes } of links) await symlink(bytes.toString(), join(folder, path));
    },
  };
}

/** Gives each entry the bytes of its `object`, with one run of git for them all. */
async function readBlobs<Entry extends { object: string }>(
  repository: Repository,
  entries: readonly Entry[],
): Promise<(Entry & { bytes: Buffer })[]> {
  if (entries.length === 0) return [];
  const input = entries.map(({ object }) => `${object}\n`).join("");
  let rest = await runGit(["cat-file", "--batch=%(objectsize)"], { ...repository, input });
  return entries.map((entry) => {
    const from = rest.indexOf("\n") + 1;
    const size = Number(rest.subarray(0, from).toString());
    if (Number.isNaN(size))
      throw new MetierError("unknown-ref", `git lacks the object ${entry.object}. Fetch it first.`);
    const bytes = rest.subarray(from, from + size);
    rest = rest.subarray(from + size + 1);
    return { ...entry, bytes };
  });
}
