import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeError, MetierError, messageOf } from "@metier/core";
import type { Environment } from "../folders/folders.ts";
import { runGit } from "../git/git.ts";
import { causeOf, NO_SUCH_REF, SILENCE_MS } from "./git-errors.ts";
import type { Source } from "./source.ts";
import type { FetchOptions } from "./types.ts";

/** What was checked out. `ref` and `subpath` are the source's, told apart. */
export interface Export extends Pick<Source, "ref" | "subpath"> {
  commit: string;
  submodules: string[];
}

type Git = (...args: string[]) => Promise<string>;

/** How far back a pinned content is looked for. */
const HISTORY = { commits: 1_000, changes: 50 };
const MAX_OUTPUT = 32 * 1024 * 1024;
const MAX_BYTES = 2 * 1024 ** 3;
const SETTINGS = {
  "core.symlinks": "true",
  "core.sparseCheckout": "false",
  "http.lowSpeedLimit": "1",
  "gc.auto": "0",
  "maintenance.auto": "false",
};
// This file outranks every .gitattributes, so files come out as they were committed, through no filter.
const AS_COMMITTED = "* -filter -text -eol -ident -working-tree-encoding\n";

/** Writes one commit's files into `target`, by way of a repository in `scratch`. It runs no hook, filter or submodule. */
export async function exportCommit(
  env: Environment,
  source: Source,
  { scratch, target }: { scratch: string; target: string },
  options: FetchOptions,
): Promise<Export> {
  await mkdir(target, { recursive: true });
  return inNewRepository(scratch, env, source, options, async (git) => {
    const found = await fetchSome(git, source);
    const submodules = checkTree(await git("ls-tree", "-r", "-l", "-z", found.commit));
    await checkOut(git, found.commit, target);
    return { ...found, submodules };
  });
}

/** The latest of a source's recent commits in which the folder at one of `places` is wanted. */
export function findCommit(
  env: Environment,
  source: Source,
  {
    scratch,
    places,
    isWanted,
  }: { scratch: string; places: readonly string[]; isWanted(folder: string): boolean },
  options: FetchOptions,
): Promise<string | undefined> {
  return inNewRepository(scratch, env, source, options, async (git) => {
    const tip = await fetchRef(git, source.address, source.ref, HISTORY.commits);
    const folder = join(scratch, "candidate");
    for (const place of places) {
      const changes = await git(
        "rev-list",
        `--max-count=${HISTORY.changes}`,
        tip,
        "--",
        `:(literal)${place || "."}`,
      );
      for (const commit of changes.split("\n").filter(Boolean)) {
        // A commit may have deleted the folder, or had a file in its place.
        const listing = await git("ls-tree", "-r", "-l", "-z", `${commit}:${place}`).catch(() => "");
        if (!listing) continue;
        checkTree(listing);
        await rm(folder, { recursive: true, force: true });
        await checkOut(git, `${commit}:${place}`, folder);
        if (isWanted(folder)) return commit;
      }
    }
    return undefined;
  });
}

async function inNewRepository<T>(
  scratch: string,
  env: Environment,
  source: Source,
  options: FetchOptions,
  work: (git: Git) => Promise<T>,
): Promise<T> {
  try {
    const git = gitIn(scratch, env, source, options);
    await git("init", "--quiet", "--template=");
    await mkdir(join(scratch, ".git/info"), { recursive: true });
    await writeFile(join(scratch, ".git/info/attributes"), AS_COMMITTED);
    return await work(git);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = causeOf(error, source, options.idleTimeoutMs);
    throw new MetierError("fetch-failed", `Could not fetch ${source.location}: ${cause}`);
  }
}

async function checkOut(git: Git, tree: string, target: string): Promise<void> {
  await git("read-tree", tree);
  await git("checkout-index", "--all", "--force", `--prefix=${target}/`);
}

async function fetchSome(git: Git, source: Source): Promise<Omit<Export, "submodules">> {
  const { ref, subpath } = source;
  try {
    return { ref, subpath, commit: await fetchRef(git, source.address, ref) };
  } catch (error) {
    if (!source.refMayGoOn || !subpath || !NO_SUCH_REF.test(messageOf(error))) throw error;
    const [next, ...rest] = subpath.split("/");
    return fetchSome(git, { ...source, ref: `${ref}/${next}`, subpath: rest.join("/") });
  }
}

async function fetchRef(git: Git, address: string, ref = "HEAD", depth = 1): Promise<string> {
  const fetch = (flags: string[], ...refs: string[]) =>
    git("fetch", "--progress", "--no-tags", "--no-recurse-submodules", ...flags, "--", address, ...refs);
  const commitOf = async (name: string) => (await git("rev-parse", "--verify", `${name}^{commit}`)).trim();
  try {
    await fetch([`--depth=${depth}`], ref);
  } catch (error) {
    // A short commit id can only be looked up in the whole history, and some servers serve nothing less.
    const isShallow = /support shallow/.test(messageOf(error));
    if (/^[\da-f]{4,64}$/i.test(ref) && (isShallow || NO_SUCH_REF.test(messageOf(error)))) {
      await fetch([], "+refs/heads/*:refs/source/heads/*", "+refs/tags/*:refs/source/tags/*");
      return commitOf(ref);
    }
    if (!isShallow) throw error;
    await fetch([], ref);
  }
  return commitOf("FETCH_HEAD");
}

/** Refuses a tree that is too large to write out, and returns the paths of its submodules. */
function checkTree(listing: string): string[] {
  const entries = [...listing.matchAll(/\d+ (\w+) \w+ +(\S+)\t([^\0]*)\0/g)];
  const bytes = entries.reduce((sum, [, , size]) => sum + (Number(size) || 0), 0);
  if (bytes > MAX_BYTES) throw new Error("it holds more than 2 GiB. Install from a clone of your own.");
  return entries.flatMap(([, type, , path]) => (type === "commit" && path ? path : []));
}

function gitIn(cwd: string, env: Environment, source: Source, options: FetchOptions): Git {
  const prompts = options.interactive ? {} : { GIT_TERMINAL_PROMPT: "0" };
  const { idleTimeoutMs = SILENCE_MS } = options;
  return (...args) =>
    runGit(args, {
      cwd,
      env: { ...env, ...prompts, LANGUAGE: "en" },
      config: { ...SETTINGS, "http.lowSpeedTime": String(Math.ceil(idleTimeoutMs / 1000)) },
      maxOutput: MAX_OUTPUT,
      idleTimeoutMs,
      signal: options.signal,
      onProgress: (stage, percent) => options.onProgress?.(`${source.location}: ${stage} ${percent}%`),
    }).then(String, (error) => {
      if (describeError(error).code !== "too-large") throw error;
      throw new Error("it has too many files. Install from a clone of your own.");
    });
}
