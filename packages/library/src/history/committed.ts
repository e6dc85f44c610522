import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { contentDigest, type LockEntry, readSkillFiles } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { type Environment, type Folders, isRepository } from "../folders/folders.ts";
import { locationOf, type SkillPlace } from "../folders/places.ts";
import { writeCommitFiles } from "../git/commit-files.ts";
import { runGit } from "../git/git.ts";
import { lockFilePath } from "./lock-file.ts";
import { pinAt } from "./pins.ts";

const MAX_COMMITS = 200;

/** A skill as the latest commit had it that had one of these contents, with its entry in the lock file then. */
export async function findCommitted(
  context: Folders & { env: Environment },
  skill: SkillPlace,
  contents: readonly string[],
): Promise<{ files: TreeFile[]; lock?: LockEntry } | undefined> {
  const { projectRoot, env } = context;
  if (!isRepository(projectRoot)) return undefined;
  const repository = { cwd: projectRoot, env };
  const [place, lockFile] = [locationOf(skill), lockFilePath(context, "project")];
  const paths = [place, lockFile].map((path) => relative(projectRoot, path) || ".");
  const log = [
    "--literal-pathspecs",
    "rev-list",
    "--full-history",
    `--max-count=${MAX_COMMITS}`,
    "HEAD",
    "--",
    place,
  ];
  // A repository may have no commit yet.
  const commits = await runGit(log, repository).then(String, () => "");
  for (const commit of commits.split("\n").filter(Boolean)) {
    const root = await mkdtemp(join(tmpdir(), "metier-commit-"));
    try {
      await writeCommitFiles(repository, commit, root, { paths });
      const then = { ...skill, path: join(root, relative(projectRoot, skill.path)) };
      const { files } = readSkillFiles(then);
      if (contents.includes(contentDigest(files)))
        return { files, lock: pinAt({ cwd: root, projectRoot: root }, then)?.entry };
    } finally {
      await rm(root, { recursive: true, force: true });
    }
  }
  return undefined;
}
