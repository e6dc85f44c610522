// Someone who settles a merge by taking one side's evidence file may keep the other side's text. Git still has its record.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "../git/git.ts";
import { gitFolders } from "../git/repository.ts";
import type { StorageContext } from "../storage/storage.ts";

const MAX_COMMITS = 500;
const TIME_LIMIT_MS = 10_000;
const ADDED_STATUS = /^\+\s*"(sha256:\w+)": "(\w+)"/gm;

const lastRead = new WeakMap<StorageContext["storage"], { index: number; trials: Promise<Set<string>> }>();

/** The contents that an evidence file of a recent commit listed, and none as promoted. A merge under way counts too. */
export async function committedTrials(context: StorageContext): Promise<ReadonlySet<string>> {
  // Each commit, merge and checkout writes git's index.
  const file = join(gitFolders(context.projectRoot).own, "index");
  if (!existsSync(file)) return new Set();
  const index = statSync(file).ctimeMs;
  const known = lastRead.get(context.storage);
  if (known?.index === index) return known.trials;
  const trials = readTrials(context).catch(() => new Set<string>());
  lastRead.set(context.storage, { index, trials });
  return trials;
}

// This runs in projects that are not trusted, so it uses plumbing, which starts no filter, and may fetch nothing.
async function readTrials({ projectRoot: cwd, env }: StorageContext): Promise<Set<string>> {
  const git = {
    cwd,
    env: { ...env, GIT_ALLOW_PROTOCOL: "none" },
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  };
  const commits = await runGit(
    ["rev-list", `--max-count=${MAX_COMMITS}`, "--ignore-missing", "HEAD", "MERGE_HEAD", "--"],
    git,
  );
  if (commits.length === 0) return new Set();
  const diff = ["diff-tree", "--stdin", "--root", "--patch", "--text", "--", ".metier/evidence"];
  const added = [...String(await runGit(diff, { ...git, input: String(commits) })).matchAll(ADDED_STATUS)];
  const trials = new Set(added.map(([, content = ""]) => content));
  for (const [, content = "", status] of added) if (status === "promoted") trials.delete(content);
  return trials;
}
