import { existsSync, realpathSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { describeError, MetierError } from "@metier/core";
import { skillDigest, slugOf } from "@metier/skills";
import type { PlanContext } from "../changes/context.ts";
import { readContents, type SourceTree } from "./contents.ts";
import { exportCommit } from "./export-commit.ts";
import { NO_REPOSITORY } from "./git-errors.ts";
import { familyOf } from "./pick.ts";
import type { Source } from "./source.ts";
import { emptySubmodules } from "./submodules.ts";
import type { FetchOptions } from "./types.ts";

const PREFIX = "metier-quarantine-";

/** Lets `read` see a source's files. A repository is fetched into quarantine, which is gone when this settles. */
export async function withSourceTree<T>(
  context: PlanContext,
  source: Source,
  options: FetchOptions,
  read: (tree: SourceTree) => T | Promise<T>,
): Promise<T> {
  const { location, subpath } = source;
  options.signal?.throwIfAborted();
  if (source.kind === "local") {
    if (!existsSync(location)) throw new MetierError("fetch-failed", `There is nothing at ${location}.`);
    const tree = {
      origin: { source: location },
      root: location,
      subpath,
      submodules: emptySubmodules(location),
    };
    return read({
      ...tree,
      origin: { source: location, commit: await commitOf(context, source, tree, options) },
    });
  }
  options.onProgress?.(`Fetching ${location}`);
  return withQuarantine(context, async (scratch) => {
    if (source.kind === "site") {
      const root = join(scratch, "files");
      const { downloadSite } = await import("./site.ts");
      const { index, diagnostics } = await downloadSite(context.env, source, root, options);
      return read({ origin: { source: index }, root, subpath: "", submodules: [], diagnostics });
    }
    // A skill at the top of a repository goes by its folder's name if it has no other.
    const root = join(scratch, "files", slugOf(basename(location, ".git")) || "skill");
    const { ref, commit, ...found } = await exportCommit(
      context.env,
      source,
      { scratch, target: root },
      options,
    );
    return read({ origin: { source: location, ref, commit }, root, ...found });
  });
}

/** As `withSourceTree`, for a URL that may be a repository's or a site's. A bare host is more likely a site. */
export async function withTypedSource<T>(
  context: PlanContext,
  source: Source,
  options: FetchOptions,
  read: (tree: SourceTree) => T | Promise<T>,
): Promise<T> {
  const isWebAddress = source.kind === "git" && /^https?:/i.test(source.location);
  if (!isWebAddress || source.ref || source.subpath || source.location.endsWith(".git"))
    return withSourceTree(context, source, options, read);
  const site: Source = { ...source, kind: "site" };
  const [likely, other] = /^\w+:\/\/[^/]+$/.test(source.location) ? [site, source] : [source, site];
  return withSourceTree(context, likely, options, read).catch((error) => {
    const { code, message } = describeError(error);
    if (code !== "no-index" && !NO_REPOSITORY.test(message)) throw error;
    return withSourceTree(context, other, options, read).catch((second) => {
      throw ["no-index", "fetch-failed"].includes(describeError(second).code) ? error : second;
    });
  });
}

/** Lends `work` a folder that no tool of the agent can reach. */
export async function withQuarantine<T>(
  context: PlanContext,
  work: (scratch: string) => Promise<T>,
): Promise<T> {
  const scratch = await newQuarantine(context.storage.cacheFolder);
  try {
    return await work(scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The commit that holds a local repository's skills just as they are. `git status` would run that repository's filters. */
async function commitOf(
  context: PlanContext,
  source: Source,
  local: SourceTree,
  options: FetchOptions,
): Promise<string | undefined> {
  if (!existsSync(join(local.root, ".git")) || local.root === context.projectRoot) return undefined;
  const contentOf = (tree: SourceTree) =>
    readContents(tree, "")
      .skills.flatMap((skill) => familyOf(skill))
      .map(({ skill }) => `${skill.subpath} ${skillDigest(skill.files)}`)
      .sort()
      .join("\n");
  const ifSame = (tree: SourceTree) =>
    contentOf(tree) === contentOf(local) ? tree.origin.commit : undefined;
  return withSourceTree(context, { ...source, kind: "git" }, options, ifSame).catch(() => {
    options.signal?.throwIfAborted();
    return undefined;
  });
}

/** Makes a new quarantine, and clears those that killed processes left. */
async function newQuarantine(parent = tmpdir()): Promise<string> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  for (const name of await readdir(parent))
    if (name.startsWith(PREFIX) && hasEnded(Number.parseInt(name.slice(PREFIX.length), 10)))
      await rm(join(parent, name), { recursive: true, force: true }).catch(() => undefined);
  return realpathSync(await mkdtemp(join(parent, `${PREFIX}${process.pid}-`)));
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return describeError(error).code === "ESRCH";
  }
}
