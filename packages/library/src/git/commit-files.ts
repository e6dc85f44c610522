import { mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import { type GitOptions, runGit } from "./git.ts";

const TREE_ENTRY = /^(?<mode>\d+) blob (?<object>\w+)\t(?<path>.+)$/s;
const LINK = "120000";

/** Which of a commit's files: those at or below `paths`, if any are given, that are `wanted`. */
interface Selection {
  paths?: readonly string[];
  wanted?(path: string, isLink: boolean): boolean;
}

/** Writes files of one commit below `folder`, as they were committed. It touches neither the index nor the working tree. */
export async function writeCommitFiles(
  repository: GitOptions,
  commit: string,
  folder: string,
  { paths = [], wanted = () => true }: Selection,
): Promise<void> {
  const listing = await runGit(
    ["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", ...paths],
    repository,
  );
  const entries = listing
    .toString()
    .split("\0")
    .flatMap((entry) => {
      const { mode, object, path } = TREE_ENTRY.exec(entry)?.groups ?? {};
      const isWanted = object && path && !path.split("/").includes("..") && wanted(path, mode === LINK);
      return isWanted ? [{ mode, object, path: join(folder, path) }] : [];
    });
  const files = await readBlobs(repository, entries);
  for (const { path } of files) await mkdir(dirname(path), { recursive: true });
  for (const { path, bytes, mode } of files)
    if (mode !== LINK) await writeFile(path, bytes, { mode: mode === "100755" ? 0o755 : 0o644 });
  // Links come last, so that nothing is written through one.
  for (const { path, bytes, mode } of files) if (mode === LINK) await symlink(bytes.toString(), path);
}

/** Gives each entry the bytes of its `object`, with one run of git for them all. */
async function readBlobs<Entry extends { object: string }>(
  repository: GitOptions,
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
